// Tic-tac-toe on Colyseus, patching after each move instead of on its 50 ms timer.
const http = require("node:http");
/** @type {Record<"Server" | "Room", any>} */
const colyseus = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { schema } = require("@colyseus/schema");
const { isFree, hasWon } = require("./rules.cjs");

const State = schema({ cells: ["uint8"], moves: "uint8", result: "string" });

class Match extends colyseus.Room {
  onCreate() {
    this.maxClients = 2;
    this.seats = [];
    this.state = new State();
    this.state.cells.push(0, 0, 0, 0, 0, 0, 0, 0, 0);
    this.state.moves = 0;
    this.state.result = "";
    this.patchRate = null;
    this.onMessage("mark", (client, index) => this.mark(client, index));
  }

  onJoin(client) {
    this.seats.push(client.sessionId);
  }

  mark(client, index) {
    const { state } = this;
    const seat = state.moves % 2;
    if (state.result || this.seats[seat] !== client.sessionId || !isFree(state.cells, index)) {
      return;
    }
    state.cells[index] = seat + 1;
    state.moves += 1;
    if (hasWon(state.cells, seat + 1)) state.result = "win";
    else if (state.moves === 9) state.result = "draw";
    this.broadcastPatch();
  }
}

const web = http.createServer();
const server = new colyseus.Server({
  transport: new WebSocketTransport({ server: web }),
  greet: false,
});
server.define("ttt", Match);
server.listen(0, "127.0.0.1", 4096).then(() => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (web.address());
  console.log(`ready on ${port}`);
});
