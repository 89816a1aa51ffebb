// Rematches happen inside one match, which is cheaper than the lobby's "play again". An update
// names the action that caused it, so it is the acknowledgement too.

import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server, SocketIO } from "boardgame.io/dist/cjs/server.js";
import * as rules from "./rules.js";

const HOUR = 3_600_000;

const game = {
  name: "tictactoe",
  disableUndo: true,
  setup: rules.newMatch,
  // The rules know whose turn it is, which saves the framework an event for each move.
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    move: ({ G, playerID }, turn, text) => rules.move(G, +playerID, turn, text) && INVALID_MOVE,
    rematch: {
      move: ({ G, playerID }) => rules.rematch(G, +playerID) && INVALID_MOVE,
      ignoreStaleStateID: true, // both players may ask at once
    },
  },
};

// pencilgames sends no pings, so boardgame.io is spared them.
const transport = new SocketIO({ socketOpts: { pingInterval: HOUR } });
const server = Server({ games: [game], origins: false, transport });

// The memory store copies a match's whole log at each move, so a long match would grow slow.
const setState = server.db.setState.bind(server.db);
server.db.setState = (match, state) => setState(match, state);

const { appServer } = await server.run({ port: { port: 0, host: "127.0.0.1", backlog: 4096 } });
console.log(`listening on 127.0.0.1:${appServer.address().port}`);
