// State and helpers that every screen shares: navigation, toasts, dialogs and requests.

import { request, RequestError } from "./socket.js";
import { loadItem, saveItem } from "./storage.js";

const TOAST_MS = 4500;

export const app = {
  name: loadItem("name", ""),
  club: loadItem("club", null), // `{name, code}`
  games: new Map(), // by name, as the server describes them, with their `module`
  url: location.origin, // for invitations
  connection: "connecting", // then "up" or "down"
  toast: null,
  dialog: null,
};

export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/** Wraps an event handler so that the page is redrawn after it. */
export const withRedraw = (mutate) => (event) => {
  mutate(event);
  redraw();
};

/** Navigates to `#/path`. With `replace`, Back does not return here. */
export function navigate(path, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", `/#/${path}`);
  dispatchEvent(new Event("hashchange"));
}

export function toast(text) {
  const shown = (app.toast = { text });
  setTimeout(
    withRedraw(() => app.toast === shown && (app.toast = null)),
    TOAST_MS,
  );
  redraw();
}

export function showDialog(title, draw) {
  app.dialog = { title, draw };
  redraw();
}

export const closeDialog = () => document.querySelector("dialog")?.close();

/** Sends a request, and shows the error in a toast if it fails. Resolves to whether it succeeded. */
export async function tryRequest(type, fields) {
  try {
    await request(type, fields);
    return true;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    toast(error.message);
    return false;
  }
}

/** Shows an error and navigates to `path`. Rethrows an error that a retry may fix. */
export function redirectOnError(error, path = "home") {
  if (["offline", "retry"].includes(error.code)) throw error;
  toast(error.message);
  navigate(path, true);
}

export async function setName(name) {
  app.name = (await request("name", { name })).name;
  saveItem("name", app.name);
}
