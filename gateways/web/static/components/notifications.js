// The settings of this device's notifications, and the offer of them in a game over days.

import { app, redraw, toast } from "../app.js";
import { h } from "../dom.js";
import { formatList } from "../format.js";
import {
  closeNotifications,
  loadSettings,
  obstacle,
  push,
  PushError,
  turnOff,
  turnOn,
} from "../push.js";
import { request, RequestError } from "../socket.js";
import { loadItem, saveItem } from "../storage.js";

/** @import { NotificationKind } from "#types" */
/** @import { TableSession } from "../table-session.js" */

const OFFER_AGAIN_MS = 30 * 24 * 3600_000;
const LONG_GRACE_S = 3600;

/** @type {[NotificationKind, string][]} */
const KINDS = [
  ["turn", "It is my turn"],
  ["round", "A tournament’s round is ready"],
  ["room", "Someone opens my club’s room"],
];

const OBSTACLES = {
  insecure:
    "Notifications need HTTPS, and this page was opened without it. Whoever runs the server can set it up.",
  uninstalled:
    "On an iPhone or iPad, first tap Share and then “Add to Home Screen”. Open gamenight from there to turn notifications on.",
  unsupported: "This browser cannot show notifications from a page that is closed.",
  blocked: "Your browser blocks notifications from this site. Allow them in its site settings.",
};

let isBusy = false;
let failure = "";

/**
 * Makes a handler that runs one change at a time, so that a double tap does nothing more.
 * @param {() => Promise<unknown>} change
 */
const busyWith = (change) => async () => {
  if (isBusy) return;
  [isBusy, failure] = [true, ""];
  redraw();
  try {
    await change();
  } catch (error) {
    if (!(error instanceof PushError || error instanceof RequestError)) throw error;
    failure = error.message;
  } finally {
    isBusy = false;
    redraw();
  }
};

/**
 * @param {string} selector
 * @param {string} label
 * @param {() => Promise<unknown>} change
 */
const button = (selector, label, change) =>
  h(selector, { key: label, "aria-disabled": isBusy, onclick: busyWith(change) }, label);

/** @param {[NotificationKind, string]} entry */
function kindBox([kind, label]) {
  const { kinds } = push.settings;
  const checked = kinds.includes(kind);
  const chosen = checked ? kinds.filter((other) => other !== kind) : [...kinds, kind];
  /** @param {Event} event */
  async function onclick(event) {
    const box = /** @type {HTMLInputElement} */ (event.currentTarget);
    if (isBusy) return event.preventDefault();
    await busyWith(() => turnOn(chosen))();
    box.checked = push.settings.kinds.includes(kind); // back again, if that failed
  }
  return h("label.choice", h("input", { type: "checkbox", checked, onclick }), label);
}

async function sendTest() {
  await request("send_test_notification");
  toast("A test is on its way.");
}

function controls() {
  if (obstacle()) return h("p.note", OBSTACLES[obstacle()]);
  if (!push.settings) return null;
  if (!push.settings.public_key) return h("p.note", "This server sends no notifications.");
  if (!push.settings.endpoint) {
    return [
      h("p.note", "Be told on this device when it is your turn, even while gamenight is closed."),
      button("button.primary", "Turn on notifications", turnOn),
    ];
  }
  return [
    h("p.note", "They are on for this device. While you are not looking, it tells you when:"),
    h(".choices", KINDS.map(kindBox)),
    h(".actions", button("button", "Send a test", sendTest), button("button", "Turn off", turnOff)),
  ];
}

export function notificationSettings() {
  loadSettings();
  return h(
    "section.notifications.panel.stack",
    { "aria-label": "Notifications" },
    h("h2", "Notifications"),
    controls(),
    h("p.error", { role: "alert" }, failure),
  );
}

/**
 * The people who are away from a game that will wait for them, when it is their turn.
 * @param {TableSession} session
 */
function awaited({ token, game, update: { table, seat, waiting_on } }) {
  const grace = Number(table.options.grace);
  const isOverDays = !game.drop_in && (grace === 0 || grace >= LONG_GRACE_S);
  if (!token || !isOverDays || table.status !== "playing" || waiting_on.includes(seat)) return [];
  return waiting_on.map((number) => table.players[number]).filter(({ online }) => !online);
}

/**
 * Offers notifications to someone who has moved, and now waits for a player who is away.
 * @param {TableSession} session
 */
export function notificationOffer(session) {
  const away = awaited(session).map(({ name }) => name);
  if (!app.me || !away.length || Date.now() < loadItem("offer-at", 0)) return null;
  loadSettings();
  const isPossible = !obstacle() || obstacle() === "uninstalled";
  if (!(isPossible || failure) || !push.settings?.public_key || push.settings.endpoint) return null;
  async function accept() {
    await turnOn();
    toast("This device will tell you when it is your turn.");
  }
  function decline() {
    saveItem("offer-at", Date.now() + OFFER_AGAIN_MS);
    redraw();
  }
  return h(
    "section.notifications.panel.stack",
    { "aria-label": "Notifications" },
    h("p", h("bdi", formatList(away)), " may be a while. Be told when it is your turn?"),
    obstacle() && h("p.note", OBSTACLES[obstacle()]),
    !obstacle() && h("p.error", { role: "alert" }, failure),
    h(
      ".actions",
      h("button", { onclick: decline }, "Not now"),
      !obstacle() && button("button.primary", "Notify me", accept),
    ),
  );
}

// A notification has done its job once its table, or its room, is on the screen.
function closeSeen() {
  const code = location.hash.match(/^#\/table\/(\w+)/)?.[1];
  if (code && !document.hidden) closeNotifications((tag) => tag === `turn ${code}`).catch(() => {});
}
addEventListener("hashchange", closeSeen);
document.addEventListener("visibilitychange", closeSeen);
closeSeen();
