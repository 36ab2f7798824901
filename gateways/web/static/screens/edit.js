// The screen that holds an editor: `#/edit/GAME.NAME`, or `#/edit/GAME` for something new.

import { app, navigate, redirectOnError } from "../app.js";
import { h } from "../dom.js";
import { fetchContent, loadCatalog } from "../library.js";
import { cardEditor } from "../editors/cards.js";
import { levelEditor } from "../editors/level.js";

/** @import { Child, Game, Reply, Screen } from "#types" */

/** @type {Record<string, (game: Game, stored?: Reply<"get_content">) => () => Child>} */
const EDITORS = { taboo: cardEditor, quips: cardEditor, sketch: cardEditor, eggdrop: levelEditor };

/** @type {{ argument: string, game: Game, title: string, draw: () => Child } | null} */
let current = null;

addEventListener("hashchange", () => {
  if (!location.hash.startsWith("#/edit/")) current = null;
});

/** @param {Game} game */
export const hasEditor = (game) => Object.hasOwn(EDITORS, game.name);

/**
 * @param {Game} game
 * @param {string} [name]
 */
export const editPath = (game, name) =>
  `edit/${game.name}${name ? `.${encodeURIComponent(name)}` : ""}`;

/** @type {Screen} */
export const edit = {
  title: () => current?.title,

  async open(argument) {
    if (current?.argument === argument) return; // a reconnection must not lose what is being edited
    const [gameName, name] = argument.split(".");
    const game = app.games.get(gameName);
    if (!game || !hasEditor(game)) return navigate("home", true);
    if (!name && game.content_kind === "deck") return navigate(`library/${game.name}`, true);
    try {
      const stored = name && await fetchContent(game, decodeURIComponent(name));
      await loadCatalog(game);
      const title = stored ? stored.item.title : `A new ${game.content_kind}`;
      current = { argument, game, title, draw: EDITORS[game.name](game, stored || undefined) };
    } catch (error) {
      redirectOnError(error, `library/${game.name}`);
    }
  },

  draw: (argument) =>
    current?.argument === argument && h(
      ".library.stack",
      { key: argument },
      h(
        ".title",
        h("h1.what", h("bdi", current.title)),
        h("a.button.small", { href: `#/library/${current.game.name}` }, "Back"),
      ),
      current.draw(),
    ),
};
