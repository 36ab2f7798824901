// Loads the server's games, and their views.

import { app } from "./app.js";
import { ask } from "./link.js";

export async function loadGames() {
  const { games } = await ask("games");
  app.games = new Map(await Promise.all(games.map(load)));
}

/** A finished table's game may no longer be on the server. */
export const gameOf = ({ game }) => app.games.get(game) ?? { name: game, title: game };

export const iconOf = (game) => game.module?.icon ?? "🎲";

async function load(game) {
  // A view that will not load leaves its game the generic one.
  const module = game.view && import(game.view).catch(console.error);
  await loadStyle(game.style);
  return [game.name, { ...game, module: await module }];
}

function loadStyle(href) {
  if (!href || document.querySelector(`link[href="${CSS.escape(href)}"]`)) return null;
  return new Promise((done) => {
    const link = document.createElement("link");
    document.head.append(
      Object.assign(link, { rel: "stylesheet", href, onload: done, onerror: done }),
    );
  });
}
