// Plays a two-player table in each protocol, with seat(), move(n, cell) and leave(), and
// perhaps prepare(), which is not measured. A move resolves once everyone has received it, to the
// time at which its sender did.
const { randomUUID } = require("node:crypto");
const assert = require("node:assert");
const { Inbox, connect, post } = require("./connection.cjs");

const LAST = 8;
const both = (players, test) => Promise.all(players.map((player) => player.inbox.take(test)));
const closeAll = (players) => Promise.all(players.map((player) => player.close()));

// Sends what the browser client sends, from opening a table's link to the result: today's client,
// for a player who is signed in, or the first release's.
const browser = (isReleased) => (url, number) => {
  const names = [`Ann ${number}`, `Bob ${number}`];
  let keys = [], players, code;

  async function open(name, seat) {
    const player = await connect(`${url}/ws`, isReleased ? {} : { "Gamenight-Player": keys[seat] });
    let id = 0;
    const ask = (type, fields) => {
      player.send({ type, id: ++id, ...fields });
      return id;
    };
    if (isReleased) {
      ask("text");
      ask("name", { name });
    } else {
      ask("configure", { heartbeat: true, requeue: false });
      ask("me");
      ask("text", { boards: [] });
    }
    return { ...player, ask, seen: 0 };
  }

  async function allSee(test) {
    const seen = await both(players, test);
    seen.forEach(([update], seat) => (players[seat].seen = update.seq));
    return seen;
  }

  return {
    async prepare() {
      if (isReleased) return;
      keys = await Promise.all(
        names.map(async (name) => (await post(`${url}/api/players`, { name })).key),
      );
    },
    async seat() {
      const [host, guest] = players = await Promise.all(names.map(open));
      host.ask("create", { game: "tictactoe", options: {}, listed: true });
      [{ code }] = await host.inbox.take((m) => m.type === "entered");
      if (!isReleased) guest.ask("find", { code });
      guest.ask("peek", { code });
      guest.ask("join", { code });
      await allSee((m) => m.table?.status === "playing");
      if (!isReleased) { for (const player of players) player.ask("me"); }
      return code;
    },
    async move(n, cell) {
      const { ask, seen } = players[n % 2];
      ask("act", { action: { type: "mark", cell }, seen, key: randomUUID() });
      const updates = await allSee((m) => m.view?.cells[cell]);
      for (const [m] of updates) assert.equal(Boolean(m.table?.result), n === LAST);
      return updates[n % 2][1];
    },
    leave: () =>
      Promise.all(players.map(async ({ ask, inbox, close }) => {
        if (!isReleased) ask("see_result", { code });
        const id = ask("leave");
        await inbox.take((m) => m.id === id);
        await close();
      })),
  };
};
exports.ws = browser(false);
exports.released = browser(true);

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

// Its lobby over HTTP, and then socket.io's frames: its own client would also run each move.
exports.boardgame = (url) => {
  const EVENT = "42/ttt,";
  const emit = (socket, ...event) => socket.send(EVENT + JSON.stringify(event));
  async function enter(matchID, playerID) {
    const joining = { playerID, playerName: "Ann" };
    const { playerCredentials: credentials } = await post(
      `${url}/games/ttt/${matchID}/join`,
      joining,
    );
    function parse(data, socket) {
      const text = String(data);
      if (text.startsWith(EVENT)) return JSON.parse(text.slice(EVENT.length));
      if (text === "2") socket.send("3"); // a ping
      else if (text.startsWith("0")) socket.send("40/ttt,");
      else if (text.startsWith("40")) emit(socket, "sync", matchID, playerID, credentials, 2);
    }
    const player = await connect(`${url}/socket.io/?EIO=4&transport=websocket`, {}, parse);
    await player.inbox.take(([type]) => type === "matchData");
    return { ...player, matchID, playerID, credentials };
  }
  let players;
  return {
    async seat() {
      const { matchID } = await post(`${url}/games/ttt/create`, { numPlayers: 2 });
      players = [await enter(matchID, "0"), await enter(matchID, "1")];
    },
    async move(n, cell) {
      const { socket, matchID, playerID, credentials } = players[n % 2];
      const payload = { type: "mark", args: [cell], playerID, credentials };
      emit(socket, "update", { type: "MAKE_MOVE", payload }, n, matchID, playerID);
      const seen = await both(players, ([type]) => type === "update");
      for (const [[, , { ctx }]] of seen) assert.equal(Boolean(ctx.gameover?.draw), n === LAST);
      return seen[n % 2][1];
    },
    leave: () => closeAll(players),
  };
};
