// Loads the server's list of games, with each game's view module and style sheet.

import { app } from "./app.js";
import { request } from "./socket.js";

/** @import { Game, GameInfo } from "#types" */

/** With `forTv`, it also loads each game's layout for the shared screen. */
export async function loadGames({ forTv = false } = {}) {
  const { games } = await request("games");
  app.games = new Map(await Promise.all(games.map((game) => loadGame(game, forTv))));
}

/**
 * A table's game, or a placeholder if the server no longer has that game.
 * @param {{ game: string }} table
 * @returns {Partial<Game>}
 */
export const gameOf = ({ game }) => app.games.get(game) ?? { name: game, title: game };

/** @param {Partial<Game>} game */
export const iconOf = (game) => game.module?.icon ?? "🎲";

/**
 * @param {GameInfo} game
 * @param {boolean} forTv
 * @returns {Promise<[string, Game]>}
 */
async function loadGame(game, forTv) {
  // If the view fails to load, the game falls back to the generic view.
  const [module, layout] = await Promise.all([
    game.view && import(game.view).catch(console.error),
    forTv && game.tv ? import(game.tv).catch(console.error) : null,
    loadStyle(game.style),
    forTv && loadStyle(game.tv_style),
  ]);
  return [game.name, { ...game, module, layout }];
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
