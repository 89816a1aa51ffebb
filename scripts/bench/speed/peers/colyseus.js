// Each request costs one broadcast, encoded once. It names the request, so it is the
// acknowledgement too, and it carries the players and the tally only when the room has changed.

import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import * as rules from "./rules.js";

const HOUR = 3_600_000;

class TickTackToe extends Room {
  maxClients = 2;
  // There is no schema state to patch. Zero would start a faster timer in this one's place.
  patchRate = HOUR;
  match = rules.newMatch();
  players = [];

  onCreate() {
    this.onMessage("move", (client, request) => {
      const refusal = rules.move(this.match, client.userData, request?.turn, request?.move);
      if (refusal) return client.send("error", { id: request?.id, code: refusal });
      const room = this.match.game.outcome && this.describe();
      this.tell(client.userData, request.id, this.match.game, room);
    });
    this.onMessage("rematch", (client, request) => {
      const refusal = rules.rematch(this.match, client.userData);
      if (refusal) return client.send("error", { id: request?.id, code: refusal });
      const { game } = this.match;
      this.tell(client.userData, request?.id, game.outcome ? null : game, this.describe());
    });
  }

  onJoin(client, { name }) {
    client.userData = this.players.push(String(name)) - 1;
    if (this.players.length === 2) this.tell(null, null, this.match.game, this.describe());
  }

  describe() {
    return { players: this.players, tally: this.match.tally, rematch: this.match.rematch };
  }

  tell(by, id, game, room) {
    this.broadcast("update", { by, id, turns: this.match.turns, game, room });
  }
}

// Given a PEM file with a key and its certificate, it serves wss.
const pem = process.argv[2] && readFileSync(process.argv[2]);
const https = pem && createServer({ key: pem, cert: pem });
// pencilgames sends no pings, so Colyseus is spared them.
const transport = new WebSocketTransport({ pingInterval: 0, server: https });
const server = new Server({ transport, greet: false });
server.define("tictactoe", TickTackToe);
await server.listen(0, "127.0.0.1", 4096);
console.log(`listening on 127.0.0.1:${transport.server.address().port}`);
