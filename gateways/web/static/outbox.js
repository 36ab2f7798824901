// A seat's unanswered commands. Each is sent, with its key, until the server has answered it.

import { request, RequestError } from "./socket.js";

/** @import { Fields, RequestType } from "#types" */

/**
 * @typedef {object} Outcome
 * @property {RequestError | null} error The refusal, if there was one.
 * @property {boolean} wasDelayed Whether the command had to wait for a connection.
 */

/**
 * @typedef {object} Command
 * @property {() => Promise<unknown>} send
 * @property {(outcome: Outcome) => void} resolve
 * @property {boolean} [isInFlight]
 * @property {boolean} [wasDelayed]
 */

const RETRY_MS = 1000;
const MAX_COMMANDS = 200;

// Not `crypto.randomUUID`, which plain HTTP lacks.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  /** @type {Set<Command>} */
  #commands = new Set();
  #isOpen = true;

  /**
   * @template {RequestType} T
   * @param {T} type
   * @param {Fields<T>} fields
   * @returns {Promise<Outcome>}
   */
  send(type, fields) {
    if (this.#commands.size >= MAX_COMMANDS) {
      const error = new RequestError({ code: "limit", message: "Too much is waiting to be sent." });
      return Promise.resolve({ error, wasDelayed: false });
    }
    const keyed = /** @type {any} */ ([{ ...fields, key: newKey() }]);
    return new Promise((resolve) => {
      const send = () => request(type, ...keyed);
      this.#commands.add({ send, resolve, wasDelayed: !this.#isOpen });
      this.#flush();
    });
  }

  /** Holds commands back, since the connection has no seat. */
  suspend() {
    this.#isOpen = false;
  }

  /** Sends again what has no answer, in order. */
  resume() {
    this.#isOpen = true;
    this.#flush();
  }

  /** Gives up on what is waiting for a connection, since the seat is gone. */
  discard() {
    this.#isOpen = false;
    const error = new RequestError({ code: "discarded", message: "The game had moved on." });
    for (const command of this.#commands) if (!command.isInFlight) this.#settle(command, error);
  }

  #flush() {
    for (const command of this.#commands) {
      if (this.#isOpen && !command.isInFlight) this.#attempt(command);
    }
  }

  /** @param {Command} command */
  async #attempt(command) {
    command.isInFlight = true;
    try {
      await command.send();
      this.#settle(command, null);
    } catch (error) {
      if (!["offline", "retry"].includes(error.code)) return this.#settle(command, error);
      [command.isInFlight, command.wasDelayed] = [false, true];
      setTimeout(() => this.#flush(), RETRY_MS);
    }
  }

  /**
   * @param {Command} command
   * @param {RequestError | null} error
   */
  #settle(command, error) {
    this.#commands.delete(command);
    command.resolve({ error, wasDelayed: command.wasDelayed });
  }
}
