// The catalogs of decks and levels, and the HTTP requests that carry their files.

import { app } from "./app.js";
import { keyHeaders } from "./player.js";
import { request, RequestError } from "./socket.js";

/** @import { CatalogItem, Game, Layout, Reading, Reply } from "#types" */

export const MAX_FILE_BYTES = 2 ** 20;

/** @type {Map<string, CatalogItem[]>} */
const catalogs = new Map();

/** A refused file, with how far the server understood it. */
export class FileError extends RequestError {
  /** @param {{ code: string, message: string, layout?: Layout }} error */
  constructor(error) {
    super(error);
    this.layout = error.layout;
  }
}

/** @param {Game} game */
const catalogKey = (game) => `${game.name} ${app.club?.code} ${app.me?.id}`;

/**
 * The game's decks or levels, if they have been loaded for this player and club.
 * @param {Game} game
 */
export const catalogOf = (game) => catalogs.get(catalogKey(game));

/** @param {Game} game */
export async function loadCatalog(game) {
  if (!game.content_kind) return;
  const key = catalogKey(game);
  catalogs.set(key, (await request("catalog", { game: game.name })).items);
}

/**
 * The catalog by owner, nearest first, each group with its heading.
 * @param {Game} game
 */
export function groupsOf(game) {
  const headings = {
    player: "Yours",
    club: app.club?.name,
    server: "On this server",
    "built-in": "Built in",
  };
  return Object.entries(headings)
    .map(([owner, heading]) => {
      const items = (catalogOf(game) ?? []).filter((item) => item.owner === owner);
      return { owner, heading, items };
    })
    .filter(({ items }) => items.length > 0);
}

/**
 * A title such as "My deck 2" that nothing in the catalog has.
 * @param {Game} game
 */
export function freeTitle(game) {
  const taken = new Set(catalogOf(game)?.map(({ title }) => title.toLowerCase()));
  for (let number = 1;; number++) {
    const title = `My ${game.content_kind}${number > 1 ? ` ${number}` : ""}`;
    if (!taken.has(title.toLowerCase())) return title;
  }
}

/**
 * The path of one deck or level, for `sendFile`.
 * @param {string} name
 */
export const itemPath = (name) => `catalog/${encodeURIComponent(name)}`;

/**
 * Posts a file. A websocket's messages are too small for one, and `fetch` reports no progress.
 * @param {Game} game
 * @param {string} path Below the game's own.
 * @param {Blob | string} file
 * @param {Record<string, string>} query
 * @param {(fraction: number) => unknown} [onProgress]
 * @returns {Promise<Reading>}
 */
export function sendFile(game, path, file, query, onProgress) {
  const fields = new URLSearchParams(
    typeof file === "string" ? { ...query, encoding: "utf-8" } : query,
  );
  return send("POST", game, `${path}?${fields}`, file, onProgress)
    .then(async ({ response }) => JSON.parse(await response.text()));
}

/**
 * Fetches a deck or a level whole, for an editor.
 * @param {Game} game
 * @param {string} name
 * @returns {Promise<Reply<"get_content">>}
 */
export const fetchContent = async (game, name) =>
  JSON.parse(await (await send("GET", game, itemPath(name))).response.text());

/**
 * Has the browser save a deck or a level as a file.
 * @param {Game} game
 * @param {string} name
 */
export async function exportContent(game, name) {
  const xhr = await send("GET", game, `${itemPath(name)}/file`);
  const download = decodeURIComponent(xhr.getResponseHeader("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(xhr.response);
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} method
 * @param {Game} game
 * @param {string} path
 * @param {Blob | string} [body]
 * @param {(fraction: number) => unknown} [onProgress]
 */
async function send(method, game, path, body, onProgress) {
  const xhr = new XMLHttpRequest();
  xhr.open(method, `/api/games/${game.name}/${path}`);
  xhr.responseType = "blob";
  const headers = { ...keyHeaders(), ...(app.club && { "Gamenight-Club": app.club.code }) };
  for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
  if (onProgress) xhr.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  await new Promise((resolve) => {
    xhr.onloadend = resolve;
    xhr.send(body);
  });
  if (xhr.status >= 200 && xhr.status < 300) return xhr;
  const isOurs = xhr.getResponseHeader("Content-Type")?.includes("json");
  throw new FileError(
    isOurs
      ? JSON.parse(await xhr.response.text())
      : { code: "offline", message: "The server could not be reached. Try again in a moment." },
  );
}
