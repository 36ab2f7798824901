// What every screen shares: the state outside a table, going places, and telling the user.

import { ask, Refusal } from "./link.js";
import { recall, remember } from "./storage.js";

const TOAST_MS = 4500;

export const app = {
  name: recall("name", ""),
  club: recall("club", null), // `{name, code}`
  games: new Map(), // by name, as the server describes them, with their `module`
  url: location.origin, // for invitations
  link: "connecting", // then "up" or "down"
  toast: null,
  dialog: null,
};

export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/** A handler that changes some state and shows it. */
export const change = (how) => (event) => {
  how(event);
  redraw();
};

/** Go to `#/path`. With `replace`, Back does not return here. */
export function go(path, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", `/#/${path}`);
  dispatchEvent(new Event("hashchange"));
}

export function toast(text) {
  const shown = (app.toast = { text });
  setTimeout(
    change(() => app.toast === shown && (app.toast = null)),
    TOAST_MS,
  );
  redraw();
}

export function showDialog(title, draw) {
  app.dialog = { title, draw };
  redraw();
}

export const closeDialog = () => document.querySelector("dialog")?.close();

/** Ask the server, and show the reason if it refuses. Resolves to whether it was done. */
export async function attempt(type, fields) {
  try {
    await ask(type, fields);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
    return false;
  }
}

/** Where trying again cannot help, say why and go elsewhere. */
export function giveUp(error, path = "home") {
  if (["offline", "retry"].includes(error.code)) throw error;
  toast(error.message);
  go(path, true);
}

export async function callMe(name) {
  app.name = (await ask("name", { name })).name;
  remember("name", app.name);
}
