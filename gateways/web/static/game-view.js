// Creates a game's view, and gives it each update with the players' names as they are shown.

import { confirm, redraw } from "./app.js";
import { h } from "./dom.js";
import { displayName } from "./format.js";
import genericView from "./components/generic-view.js";

/** @import { Game, LayoutTools, Update, View } from "#types" */

const refuse = () => Promise.resolve(false);
/** @type {WeakMap<Update, Update>} */
const shownUpdates = new WeakMap();

/**
 * Tools that are not given do nothing, as suits a replay.
 * @param {Partial<Game>} game
 * @param {Partial<LayoutTools>} tools
 * @returns {View}
 */
export function createView(game, tools = {}) {
  const idle = { act: refuse, typeMove: refuse, playAgain: refuse, cue() {}, secondsLeft: () => 0 };
  const create = () =>
    ((game.layout ?? game.module)?.default ?? genericView)({
      h,
      redraw,
      confirm,
      ...idle,
      ...tools,
    });
  /** @type {Update | null} */
  let missed = null; // the latest update before the view had loaded, with all events so far
  /** @type {View} */
  let view = !game.isLoading ? create() : {
    showsPlayers: true,
    draw: () => null,
    updated(update) {
      missed = { ...update, events: [...(missed?.events ?? []), ...update.events] };
    },
  };
  if (game.isLoading) {
    game.load().then(() => {
      view = create();
      if (missed) view.updated?.(missed, false);
      redraw();
    });
  }
  return {
    get showsPlayers() {
      return view.showsPlayers;
    },
    get playersBelow() {
      return view.playersBelow;
    },
    draw: (update) => view.draw(shown(update)),
    updated: (update, live) => view.updated?.(shown(update), live),
    prompt: (update) => view.prompt?.(shown(update)),
    key: (update, key) => view.key?.(shown(update), key),
    badge: (update, seat) => view.badge?.(shown(update), seat),
    detail: (update, seat) => view.detail?.(shown(update), seat),
    verdict: (update) => view.verdict?.(shown(update)),
    actions: (update) => view.actions?.(shown(update)),
    tell: (event, update) => view.tell?.(event, shown(update)),
    hides: (event) => view.hides?.(event),
    reword: (text) => view.reword?.(text) ?? text,
  };
}

/** @param {Update} update */
function shown(update) {
  if (!shownUpdates.has(update)) {
    const { table } = update;
    const players = table.players.map((each) => ({ ...each, name: displayName(each, table) }));
    shownUpdates.set(update, { ...update, table: { ...table, players } });
  }
  return shownUpdates.get(update);
}
