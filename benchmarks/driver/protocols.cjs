// Plays a two-player table in each protocol, with seat(), move(n, cell) and leave(). A move
// resolves once everyone has received it, to the time at which its sender did.
const assert = require("node:assert");
const { Inbox, connect } = require("./connection.cjs");

const LAST = 8;
const both = (players, test) => Promise.all(players.map((player) => player.inbox.take(test)));
const closeAll = (players) => Promise.all(players.map((player) => player.close()));

exports.ws = (url, number) => {
  let players;
  return {
    async seat() {
      const [host, guest] = players = await Promise.all([
        connect(`${url}/ws`),
        connect(`${url}/ws`),
      ]);
      host.send({ type: "create", game: "tictactoe", name: `Ann ${number}` });
      const [{ code }] = await host.inbox.take((m) => m.type === "entered");
      guest.send({ type: "join", code, name: `Bob ${number}` });
      await both(players, (m) => m.table?.status === "playing");
      return code;
    },
    async move(n, cell) {
      players[n % 2].send({ type: "act", action: { type: "mark", cell } });
      const seen = await both(players, (m) => m.view?.cells[cell]);
      for (const [m] of seen) assert.equal(Boolean(m.table?.result), n === LAST);
      return seen[n % 2][1];
    },
    leave: () => closeAll(players),
  };
};

// Here only the opponent is told of a move, unless it ends the game.
exports.compat = (url) => {
  const isSeat = (m) => ["new_game", "join_game"].includes(m.type) && m.player_id !== undefined;
  let players;
  return {
    async seat() {
      const [host, guest] = players = await Promise.all([connect(url), connect(url)]);
      host.send({ type: "new_game" });
      [host.seat] = await host.inbox.take(isSeat);
      guest.send({ type: "join_game", game_id: host.seat.game_id });
      [guest.seat] = await guest.inbox.take(isSeat);
      if (guest.seat.turn === guest.seat.mark) players.reverse();
    },
    async move(n, index) {
      const { send, seat: { game_id, player_id } } = players[n % 2];
      send({ type: "play_move", game_id, player_id, index });
      const told = n < LAST ? [players[1 - n % 2]] : players;
      const seen = await both(told, (m) => m.type === (n < LAST ? "play_move" : "draw"));
      return seen[0][1];
    },
    leave: () => closeAll(players),
  };
};

exports.colyseus = (url) => {
  const client = new (require("colyseus.js").Client)(url);
  async function enter(joining) {
    const room = await joining, inbox = new Inbox();
    room.onStateChange(({ moves, result }) => inbox.put({ moves, result }));
    await inbox.take(() => true); // the full state
    return { room, inbox, close: () => room.leave() };
  }
  let players;
  return {
    async seat() {
      const host = await enter(client.create("ttt"));
      players = [host, await enter(client.joinById(host.room.roomId))];
    },
    async move(n, cell) {
      players[n % 2].room.send("mark", cell);
      const seen = await both(players, (state) => state.moves === n + 1);
      for (const [state] of seen) assert.equal(state.result, n < LAST ? "" : "draw");
      return seen[n % 2][1];
    },
    leave: () => closeAll(players),
  };
};
