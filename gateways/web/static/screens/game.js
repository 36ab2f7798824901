// The screen for starting a game: alone, from the queue, against bots or with friends.

import { app, navigate, tryRequest, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { loadCatalog } from "../components/content-picker.js";
import { rulesButton } from "../components/dialogs.js";
import { newOptions, optionsForm } from "../components/options.js";
import { botLabel, capitalize, playerRange, pluralize, usualBot } from "../format.js";

/** @import { Child, Draft, Game, Screen } from "#types" */

/** @type {Map<string, Draft>} */
const drafts = new Map(); // so that choices outlast a visit

/** @param {Game} game */
function draftFor(game) {
  const key = `${game.name} ${app.club?.code}`; // another club has other decks
  if (!drafts.has(key)) {
    const strategy = usualBot(game);
    const bots = Math.max(1, game.min_seats - 1);
    drafts.set(key, { options: newOptions(game), listed: true, strategy, bots });
  }
  return drafts.get(key);
}

/**
 * @param {Game} game
 * @param {number} [seats]
 * @param {string[]} [bots]
 */
function create(game, seats, bots) {
  const { options, listed, friendly } = draftFor(game);
  if (!document.forms.namedItem("options").reportValidity()) return;
  return tryRequest("create", {
    game: game.name,
    options: seats ? { ...options, seats } : options,
    listed,
    friendly,
    bots,
  });
}

/**
 * @param {string} title
 * @param {string} note
 * @param {...Child} controls
 */
const startCard = (title, note, ...controls) =>
  h("section.way.panel", h("h2", title), h("p.note", note), controls);

/**
 * @param {Game} game
 * @param {Draft} draft
 */
function againstBots(game, draft) {
  const fewest = Math.max(1, game.min_seats - 1);
  const numbers = Array.from({ length: game.max_seats - fewest }, (_, index) => fewest + index);
  /**
   * @template {"strategy" | "bots"} K
   * @param {string} label
   * @param {K} key
   * @param {Draft[K][]} values
   * @param {(value: Draft[K]) => string} display
   */
  const select = (label, key, values, display) =>
    h(
      "select",
      {
        "aria-label": label,
        value: draft[key],
        onchange: withRedraw(({ target }) => (draft[key] = values[target.selectedIndex])),
      },
      values.map((value) => h("option", { value }, display(value))),
    );
  return startCard(
    "Against the house",
    "Pick how strong it is.",
    h(
      ".inline",
      select("Bot", "strategy", game.bots, (strategy) => botLabel(game, strategy)),
      numbers.length > 1 &&
        select("Number of bots", "bots", numbers, (number) => pluralize(number, "bot")),
    ),
    h(
      "button.primary",
      { onclick: () => create(game, draft.bots + 1, Array(draft.bots).fill(draft.strategy)) },
      "Play a bot",
    ),
  );
}

/** @type {Screen} */
export const game = {
  title: (name) => app.games.get(name)?.title,
  open: (name) => (app.games.has(name) ? loadCatalog(app.games.get(name)) : navigate("home", true)),

  draw(name) {
    const game = app.games.get(name);
    if (!game) return null;
    const draft = draftFor(game);
    return h(
      ".setup.stack",
      h(
        ".title",
        h("span.icon", { "aria-hidden": true }, iconOf(game)),
        h(
          ".what",
          h("h1", game.title),
          h("p.note", [capitalize(game.summary), playerRange(game)].filter(Boolean).join(" · ")),
        ),
        rulesButton(game),
      ),
      h(
        ".ways",
        game.min_seats === 1 &&
          startCard(
            "By yourself",
            "At your own pace.",
            h("button.primary", { onclick: () => create(game, 1) }, "Play alone"),
          ),
        game.min_seats > 1 &&
          startCard(
            app.club ? "With anyone in the club" : "With anyone",
            "Meet whoever asks next, with the usual options.",
            h("a.button.primary", { href: `#/queue/${name}` }, "Play now"),
          ),
        game.bots.length > 0 && game.max_seats > 1 && againstBots(game, draft),
        game.max_seats > 1 &&
          startCard(
            "With friends",
            "Open a table, and share its link or QR code.",
            h("button.primary", { onclick: () => create(game) }, "Invite friends"),
          ),
      ),
      optionsForm(game, draft),
    );
  },
};
