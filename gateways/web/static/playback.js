// Loads a finished game's updates, and steps through them for the replay screen.

import { createView } from "./game-view.js";
import { gameOf } from "./games.js";
import { request } from "./socket.js";
import { wholeUpdate } from "./stream.js";
import { logLines, MAX_LOG } from "./components/chat.js";

/** @import { Update, View } from "#types" */

const PRESENCE = ["table.dropped", "table.returned"];

/** @param {Update} update */
const isOnlyPresence = ({ events }) =>
  events.length > 0 && events.every((event) => PRESENCE.includes(event?.type));

/** @param {string} code */
export async function loadPlayback(code) {
  /** @type {Update[]} */
  const steps = [];
  for (let more = true; more;) {
    const page = await request("replay", { code, after: steps.at(-1)?.seq ?? 0 });
    for (const update of page.updates) steps.push(wholeUpdate(update, steps.at(-1)));
    more = page.more;
  }
  await gameOf(steps[0].table).load?.();
  return new Playback(code, steps);
}

/** A finished game's updates, and the position in them that is on screen. */
export class Playback {
  /** @type {number} */
  at = null; // an index into `steps`
  /** @type {View} */
  view = null;
  #lines; // each step's log lines
  #updates; // all of them, with those that are no step

  /**
   * @param {string} code
   * @param {Update[]} updates
   */
  constructor(code, updates) {
    const steps = updates.filter((update) => update.table.result || !isOnlyPresence(update));
    this.#updates = updates;
    this.code = code;
    this.steps = steps;
    this.game = gameOf(steps[0].table);
    this.last = steps.length - 1;
    const narrator = createView(this.game);
    this.#lines = steps.map((step) => logLines(step, { ...narrator, hides: null }));
    // The waiting room is only in the log.
    this.first = steps.findIndex(({ table }) => table.status !== "waiting");
    this.goTo(this.first);
  }

  get update() {
    return this.steps[this.at];
  }

  get log() {
    return this.#lines
      .slice(0, this.at + 1)
      .flat()
      .slice(-MAX_LOG);
  }

  /**
   * Shows a step. A view can only go forward by one, so any other jump creates a new view.
   * @param {number} wanted
   */
  goTo(wanted) {
    const at = Math.min(this.last, Math.max(this.first, wanted));
    if (at === this.at) return;
    const live = this.update?.view != null && at === this.at + 1;
    this.at = at;
    let { update } = this;
    if (!live) {
      const secondsLeft = () => this.update.time_left_s ?? 0;
      this.view = createView(this.game, { secondsLeft });
      update = { ...update, events: this.steps.slice(0, at + 1).flatMap(({ events }) => events) };
    }
    if (update.view != null) this.view.updated?.(update, live);
  }

  /** The updates as JSON lines, the same as `gamenight replay --json` prints. */
  asJsonLines() {
    return this.#updates.map(({ type: _type, text: _text, ...step }) => `${JSON.stringify(step)}\n`)
      .join("");
  }
}
