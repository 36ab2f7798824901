// State and helpers that every screen shares: navigation, toasts, dialogs and requests.

import { h } from "./dom.js";
import { showPending } from "./gestures.js";
import { on, request, RequestError } from "./socket.js";
import { loadItem } from "./storage.js";

/** @import { Child, Club, Game, Me, Question, TrySend } from "#types" */

const TOAST_MS = 4500;

export const app = {
  /** @type {Me | null} */
  me: null, // the player whose device this is
  name: "", // theirs
  /** @type {Club | null} */
  club: loadItem("club", null),
  /** @type {Map<string, Game>} */
  games: new Map(), // by name
  url: location.origin, // for invitations
  /** @type {"connecting" | "up" | "down"} */
  connection: "connecting",
  isSilent: false, // the connection is open, but nothing comes through it
  refusedPath: "", // of the last screen that could not be opened
  /** @type {{ text: string } | null} */
  toast: null,
  /** @type {{ title: string, draw: () => Child, isWanted?: () => unknown } | null} */
  dialog: null,
};

on("silence", ({ isSilent }) => {
  app.isSilent = isSilent;
  redraw();
});

export const isOffline = () => app.connection === "down" || app.isSilent;

export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/**
 * Wraps an event handler so that the page is redrawn after it.
 * @template E
 * @param {(event: E) => unknown} mutate
 * @returns {(event: E) => void}
 */
export const withRedraw = (mutate) => (event) => {
  mutate(event);
  redraw();
};

/**
 * Navigates to `#/path`. With `replace`, Back does not return here.
 * @param {string} path
 */
export function navigate(path, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", `/#/${path}`);
  dispatchEvent(new Event("hashchange"));
}

/** @param {string} text */
export function toast(text) {
  const shown = (app.toast = { text });
  setTimeout(
    withRedraw(() => app.toast === shown && (app.toast = null)),
    TOAST_MS,
  );
  redraw();
}

/**
 * Opens a dialog, in place of any other. It closes by itself when `isWanted` turns false.
 * @param {string} title
 * @param {() => Child} draw
 * @param {() => unknown} [isWanted]
 */
export function showDialog(title, draw, isWanted) {
  app.dialog = { title, draw, isWanted };
  redraw();
}

export const closeDialog = () => document.querySelector("dialog")?.close();

/**
 * Asks before something that cannot be undone. Resolves to whether the player agreed.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function confirm({ title, text, action, cancel = "Cancel", isWanted }) {
  return new Promise((resolve) => {
    function agree() {
      resolve(true);
      closeDialog();
    }
    const draw = () => [
      h("p", text),
      h(
        ".actions",
        h("button", { onclick: closeDialog }, cancel),
        h("button.primary", { onclick: agree }, action),
      ),
    ];
    function checkClosed() {
      if (app.dialog?.draw === draw) return;
      removeEventListener("redraw", checkClosed);
      resolve(false);
    }
    showDialog(title, draw, isWanted);
    addEventListener("redraw", checkClosed);
  });
}

/**
 * Sends a request, and shows the error in a toast if it fails. Resolves to whether it succeeded.
 * @type {TrySend}
 */
export async function tryRequest(type, ...fields) {
  try {
    await showPending(request(type, ...fields));
    return true;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    toast(error.message);
    return false;
  }
}

/**
 * Shows an error and navigates to `path`. Rethrows an error that a retry may fix.
 * @param {RequestError} error
 */
export function redirectOnError(error, path = "home") {
  if (["offline", "retry"].includes(error.code)) throw error;
  toast(error.message);
  app.refusedPath = location.hash.slice(2);
  navigate(path, true);
}
