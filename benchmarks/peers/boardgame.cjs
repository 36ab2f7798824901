// Tic-tac-toe on boardgame.io, with its matches in memory.
const { Server, Origins } = require("boardgame.io/server");
const { INVALID_MOVE } = require("boardgame.io/core");
const { isFree, hasWon } = require("./rules.cjs");

const game = {
  name: "ttt",
  disableUndo: true, // as on the other servers
  setup: () => ({ cells: Array(9).fill(0) }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    mark({ G, playerID }, index) {
      if (!isFree(G.cells, index)) return INVALID_MOVE;
      G.cells[index] = Number(playerID) + 1;
    },
  },
  endIf({ G, ctx }) {
    if (hasWon(G.cells, Number(ctx.currentPlayer) + 1)) return { winner: ctx.currentPlayer };
    if (!G.cells.includes(0)) return { draw: true };
  },
};

// `run` has no option for the host, but passes `port` to `listen`, which takes an object.
Server({ games: [game], origins: [Origins.LOCALHOST] })
  .run({ port: { host: "127.0.0.1", port: 0, backlog: 4096 } })
  .then(({ appServer }) => console.log(`ready on ${appServer.address().port}`));
