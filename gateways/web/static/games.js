// Loads the server's list of games, with each game's view module and style sheet.

import { app, redraw } from "./app.js";
import { request } from "./socket.js";

/** @import { Game, GameInfo } from "#types" */

/** @type {Set<string>} */
const withoutView = new Set();

/** Asks for updates in words. Only a game with no view of its own needs its terminal board. */
const askForText = () => request("text", { boards: [...withoutView] });

/** With `forTv`, it also loads each game's layout for the shared screen. */
export async function loadGames({ forTv = false } = {}) {
  /** @type {{ games: GameInfo[] }} */
  const { games } = await fetch("/games.json") // which the browser keeps, unlike a websocket's answer
    .then((response) => (response.ok ? response.json() : Promise.reject()))
    .catch(() => request("games"));
  for (const { name, view } of games) if (!view) withoutView.add(name);
  app.games = new Map(await Promise.all(games.map((game) => loadGame(game, forTv))));
  await askForText();
}

/**
 * A table's game, or a placeholder if the server no longer has that game.
 * @param {{ game: string }} table
 * @returns {Partial<Game>}
 */
export const gameOf = ({ game }) => app.games.get(game) ?? { name: game, title: game };

/** @param {Partial<Game>} game */
export const iconOf = (game) => game.icon || (game.module?.icon ?? "🎲");

/**
 * A game that `loads_lazily` gets its files when its `module` is first asked for.
 * @param {GameInfo} info
 * @param {boolean} forTv
 * @returns {Promise<[string, Game]>}
 */
async function loadGame(info, forTv) {
  /** @type {Promise<void>} */
  let loading;
  /** @type {Game["module"]} */
  let module;
  async function loadFiles() {
    // If the view fails to load, the game falls back to the generic view.
    [module, game.layout] = await Promise.all([
      info.view && import(info.view).catch(console.error),
      forTv && info.tv ? import(info.tv).catch(console.error) : null,
      loadStyle(info.style),
      forTv && loadStyle(info.tv_style),
    ]);
    if (!module?.default && !withoutView.has(info.name)) {
      withoutView.add(info.name);
      await askForText().catch(() => {}); // a new connection asks again
    }
    game.isLoading = false;
  }
  /** @type {Game} */
  const game = {
    ...info,
    isLoading: true,
    load: () => (loading ??= loadFiles().then(info.loads_lazily ? redraw : null)),
    get module() {
      game.load();
      return module;
    },
  };
  if (!info.loads_lazily || app.games.get(info.name)?.isLoading === false) await game.load();
  return [game.name, game];
}

/** @param {string | null} href */
function loadStyle(href) {
  if (!href || document.querySelector(`link[href="${CSS.escape(href)}"]`)) return null;
  return new Promise((done) => {
    const link = document.createElement("link");
    document.head.append(
      Object.assign(link, { rel: "stylesheet", href, onload: done, onerror: done }),
    );
  });
}
