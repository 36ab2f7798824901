// Reads and writes local storage, which keeps the player's name, clubs and seat tokens.

/** @import { SavedSeat } from "#types" */

const MAX_SEATS = 30;
const unsaved = new Map(); // where storage is blocked, things last until the page is closed

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function loadItem(key, fallback) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`gamenight.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function saveItem(key, value) {
  try {
    localStorage.setItem(`gamenight.${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * The seats saved in this browser, newest first.
 * @returns {SavedSeat[]}
 */
export const savedSeats = () => loadItem("seats", []);

/** @param {SavedSeat} seat */
export function saveSeat(seat) {
  const others = savedSeats().filter(({ code, token }) =>
    code !== seat.code && token !== seat.token
  );
  saveItem("seats", [seat, ...others].slice(0, MAX_SEATS));
}

/** @param {string} token */
export function forgetSeat(token) {
  saveItem(
    "seats",
    savedSeats().filter((seat) => seat.token !== token),
  );
}
