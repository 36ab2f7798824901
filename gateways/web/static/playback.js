// A finished game, and the step of it that is on show.

import { redraw } from "./app.js";
import { h } from "./dom.js";
import { gameOf } from "./games.js";
import { ask } from "./link.js";
import { linesOf, MAX_LOG } from "./parts/chat.js";
import genericView from "./parts/generic.js";

export async function loadPlayback(code) {
  const steps = [];
  for (let more = true; more;) {
    const page = await ask("replay", { code, after: steps.at(-1)?.seq ?? 0 });
    steps.push(...page.updates);
    more = page.more;
  }
  return new Playback(code, steps);
}

class Playback {
  at = null; // an index into `steps`
  view = null;
  #lines; // of the log, for each step

  constructor(code, steps) {
    Object.assign(this, { code, steps, game: gameOf(steps[0].table), last: steps.length - 1 });
    this.#lines = steps.map((step) => linesOf(step));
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

  /** A view only goes forwards. For any other step, a new one arrives as a late spectator does. */
  goTo(wanted) {
    const at = Math.min(this.last, Math.max(this.first, wanted));
    if (at === this.at) return;
    const live = this.update?.view != null && at === this.at + 1;
    this.at = at;
    let { update } = this;
    if (!live) {
      const create = this.game.module?.default ?? genericView;
      const secondsLeft = () => this.update.time_left_s ?? 0;
      this.view = create({ h, redraw, act: async () => false, secondsLeft });
      update = { ...update, events: this.steps.slice(0, at + 1).flatMap(({ events }) => events) };
    }
    if (update.view != null) this.view.updated?.(update, live);
  }

  /** As `gamenight replay --json` prints it. */
  asJsonLines() {
    return this.steps.map(({ type, text, ...step }) => `${JSON.stringify(step)}\n`).join("");
  }
}
