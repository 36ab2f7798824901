// The player whom this browser belongs to. Its key is in a cookie that only the server can read.

import { app, redraw, toast } from "./app.js";
import { adoptClubs, followClub, rejoinClub, setClub } from "./clubs.js";
import { on, request, RequestError } from "./socket.js";
import { forgetSeat, loadItem, savedSeats, saveItem } from "./storage.js";

/** @import { Me, Send } from "#types" */

// The first that matches is taken: Edge also says that it is Chrome, and Chrome that it is Safari.
const BROWSERS = {
  Edge: /Edg/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/** @type {Set<() => unknown>} */
const listeners = new Set();
let key = ""; // where cookies are blocked, the player lasts until the page is closed

/**
 * Adds a listener for changes to `app.me`, and returns a function that removes it.
 * @param {() => unknown} listener
 */
export function onMe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** What an HTTP request needs to act as the player, where there may be no cookie. */
export const keyHeaders = () => (key ? { "Gamenight-Player": key } : {});

/**
 * Sends an HTTP request, which unlike a websocket's can set the cookie. With a body it is a POST.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const headers = { "Content-Type": "application/json" };
  const post = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new RequestError({ code: "offline", message: "Not connected. Try again in a moment." });
  });
  const reply = await response.json().catch(() => ({ message: response.statusText }));
  if (!response.ok) throw new RequestError(reply);
  return reply;
}

/**
 * Finds out whose a new connection is, and puts it in their club.
 * @param {Send} send
 */
export async function setUpPlayer(send) {
  if (key) await send("sign_in", { key }).catch(unlessSignedOut);
  setMe(await send("me").catch(unlessSignedOut));
  if (app.me) await adoptSaved(send); // the page may have been closed half-way
  // Releases before players kept the name in this browser.
  const oldName = loadItem("name", "");
  if (oldName && !app.me) {
    await createPlayer(oldName, send).catch((error) => {
      if (["offline", "retry"].includes(error.code)) throw error;
    });
  }
  await rejoinClub(send);
}

/** Fetches the player again. The server does not push changes to a tab that is at a table. */
export async function refreshMe() {
  if (!app.me) return;
  setMe(await request("me").catch(unlessSignedOut));
  await followClub();
}

/**
 * Renames the player, or makes one.
 * @param {string} name
 */
export async function setName(name) {
  if (!app.me) return await createPlayer(name, request);
  await request("name", { name });
  await refreshMe();
}

/**
 * Makes this browser a device of the player who made a link code or a recovery code.
 * @param {string} code
 * @param {boolean | null} merge Whether its present player is merged into that one.
 */
export async function addThisDevice(code, merge) {
  const device = await api("/api/devices", { code, merge, label: deviceLabel() });
  if (app.me && !merge) setClub(null);
  await become(device.key, request);
  await rejoinClub(request);
}

/**
 * @param {string} name
 * @param {Send} send
 */
async function createPlayer(name, send) {
  const hasCookie = await api("/api/me").catch(unlessSignedOut);
  if (hasCookie) return location.reload(); // another tab was first
  await become((await api("/api/players", { name, label: deviceLabel() })).key, send);
}

/**
 * @param {string} newKey
 * @param {Send} send
 */
async function become(newKey, send) {
  key = newKey;
  await send("sign_in", { key });
  await adoptSaved(send);
  setMe(await send("me"));
}

/**
 * Gives the player the seats and clubs that this browser saved while it had no player.
 * @param {Send} send
 */
async function adoptSaved(send) {
  saveItem("name", null);
  const seats = savedSeats();
  for (const { token } of seats) {
    await send("adopt", { token }).catch(({ code }) => {
      if (["not_found", "forbidden"].includes(code)) forgetSeat(token);
    });
  }
  if (!(await adoptClubs(send)) && !seats.length) return;
  setMe(await send("me"));
  // One that is not theirs now is another player's, opened by its rejoin code.
  for (const { code, token } of seats) {
    if (app.me.tables.some((table) => table.code === code)) forgetSeat(token);
  }
}

/** @param {Me | null} me */
function setMe(me) {
  [app.me, app.name] = [me, me?.name ?? ""];
  for (const listener of listeners) listener();
  redraw();
}

/**
 * @param {RequestError} error
 * @returns {null}
 */
function unlessSignedOut(error) {
  if (error.code !== "signed_out") throw error;
  return null;
}

/** What the player's list of devices calls this one. */
function deviceLabel() {
  const { userAgent } = navigator;
  const browser = Object.entries(BROWSERS).find(([, sign]) => sign.test(userAgent))?.[0];
  const system = SYSTEMS.find((name) => userAgent.includes(name));
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}

on("me_changed", () => refreshMe().catch(() => {})); // a reconnection fetches it too

on("error", ({ code }) => {
  if (code !== "signed_out") return;
  key = "";
  setClub(null);
  setMe(null);
  toast("This device has been signed out.");
  api("/api/me").catch(() => {}); // its refusal clears the cookie
});
