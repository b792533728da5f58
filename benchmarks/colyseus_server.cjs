// Tic-tac-toe as a Colyseus room, on its default transport. `boardgame.py` runs it.
const { Room, defineRoom, defineServer } = require("@colyseus/core");
const { schema, t } = require("@colyseus/schema");
const { WebSocketTransport } = require("@colyseus/ws-transport");

const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) =>
  [...line].map(Number),
);
const [WAITING, PLAYING, DRAWN, WON] = [0, 1, 2, 3];

// A cell holds 0, or its seat plus 1. `colyseus_pair.py` reads the fields in this order.
const State = schema({ status: t.uint8(), turn: t.uint8(), cells: t.array("uint8") }, "State");

class TicTacToe extends Room {
  maxClients = 2;
  // By default it sends changes every 50 ms. A move is to be sent at once.
  patchRate = null;
  state = new State({ status: WAITING, turn: 0, cells: Array(9).fill(0) });
  ready = new Set();

  messages = {
    ready: (client) => {
      if (this.state.status === PLAYING) return client.send("refused", "a match is running");
      if (this.ready.add(client).size < 2) return;
      this.ready.clear();
      for (let cell = 0; cell < 9; cell++) this.state.cells[cell] = 0;
      this.state.assign({ status: PLAYING, turn: 0 });
      this.broadcastPatch();
    },

    mark: (client, cell) => {
      const { status, turn, cells } = this.state;
      const seat = this.clients.indexOf(client);
      if (status !== PLAYING || seat !== turn % 2) return client.send("refused", "not your turn");
      if (!Number.isInteger(cell) || cells[cell] !== 0) return client.send("refused", "illegal");
      cells[cell] = seat + 1;
      this.state.turn++;
      if (LINES.some((line) => line.every((at) => cells[at] === seat + 1))) this.state.status = WON;
      else if (this.state.turn === 9) this.state.status = DRAWN;
      this.broadcastPatch();
    },
  };
}

const transport = new WebSocketTransport();
defineServer({ transport, greet: false, rooms: { "tic-tac-toe": defineRoom(TicTacToe) } })
  .listen(0, "127.0.0.1")
  .then(() => console.log(`http://127.0.0.1:${transport.server.address().port}`));
