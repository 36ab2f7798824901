// Loads the server's list of games, with each game's view module and style sheet.

import { app } from "./app.js";
import { request } from "./socket.js";

/** @import { Game, GameInfo, Table } from "#types" */

export async function loadGames() {
  const { games } = await request("games");
  app.games = new Map(await Promise.all(games.map(loadGame)));
}

/**
 * A table's game, or a placeholder if the server no longer has that game.
 * @param {Pick<Table, "game">} table
 * @returns {Partial<Game>}
 */
export const gameOf = ({ game }) => app.games.get(game) ?? { name: game, title: game };

/** @param {Partial<Game>} game */
export const iconOf = (game) => game.module?.icon ?? "🎲";

/**
 * @param {GameInfo} game
 * @returns {Promise<[string, Game]>}
 */
async function loadGame(game) {
  // If the view fails to load, the game falls back to the generic view.
  const module = game.view && import(game.view).catch(console.error);
  await loadStyle(game.style);
  return [game.name, { ...game, module: await module }];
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
