// Web Push: this browser's subscription, and telling the server whether the page can be seen.

import { app, redraw } from "./app.js";
import { on, request } from "./socket.js";
import { loadItem, saveItem } from "./storage.js";

/** @import { NotificationKind, NotificationSettings } from "#types" */

const WORKER = "/static/service-worker.js";
const SUBSCRIBE_MS = 20_000; // a browser that cannot reach its push service never answers

export const push = {
  /** @type {NotificationSettings | null} */
  settings: null, // this device's, as the server has them
  /** @type {string | null} */
  player: null, // whose they are, or are being loaded
};

/** A failure to subscribe, with a message for the player. */
export class PushError extends Error {}

/** What keeps this browser from getting notifications, if anything does. */
export function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!("serviceWorker" in navigator && "PushManager" in self && "Notification" in self)) {
    // Only Safari on a phone or a tablet has this, and there it is false in a tab.
    return Reflect.get(navigator, "standalone") === false ? "uninstalled" : "unsupported";
  }
  return Notification.permission === "denied" ? "blocked" : null;
}

/** Loads the settings, once for each player and connection. The page is redrawn when they come. */
export function loadSettings() {
  const player = app.me?.id ?? null;
  if (player === push.player || app.connection !== "up") return;
  if (push.player) push.settings = null;
  push.player = player;
  if (player) synchronise().catch(() => {}).finally(redraw);
}

/** @param {NotificationKind[]} [kinds] All, by default. */
export async function turnOn(kinds) {
  // First, since Safari asks only while the tap is being handled.
  if ((await Notification.requestPermission()) !== "granted") {
    throw new PushError("Your browser did not allow notifications.");
  }
  await subscribe(kinds);
}

export async function turnOff() {
  push.settings = await request("unsubscribe");
  saveItem("push", null);
  await (await ownSubscription())?.unsubscribe();
}

/**
 * Takes the notifications whose tags pass a test off this device's screen.
 * @param {(tag: string) => boolean} isStale
 */
export async function closeNotifications(isStale) {
  if (obstacle() || Notification.permission !== "granted") return;
  const shown = await (await navigator.serviceWorker.getRegistration())?.getNotifications();
  for (const notification of shown ?? []) if (isStale(notification.tag)) notification.close();
}

/** Has the server and the browser agree again, after either has dropped the subscription. */
async function synchronise() {
  const { endpoint, public_key } = push.settings = await request("notifications");
  const saved = loadItem("push", null);
  if (!public_key || !saved || !(endpoint || saved.player === push.player)) return;
  if (obstacle() || Notification.permission !== "granted") return turnOff();
  const own = await ownSubscription();
  if (own && own.endpoint === endpoint) return;
  if (!endpoint) await own?.unsubscribe(); // its push service has said that it is gone
  await subscribe(endpoint ? push.settings.kinds : saved.kinds);
}

/** @param {NotificationKind[]} [kinds] */
async function subscribe(kinds) {
  /** @type {Promise<never>} */
  const timeout = new Promise((_, reject) => setTimeout(reject, SUBSCRIBE_MS));
  const subscription = await Promise.race([subscribeBrowser(), timeout]).catch(() => {
    throw new PushError(
      "Your browser could not reach its push service. A private window has none, and some browsers have it turned off.",
    );
  });
  const { endpoint, keys: { p256dh, auth } } = subscription.toJSON();
  push.settings = await request("subscribe", { endpoint, keys: { p256dh, auth }, kinds });
  saveItem("push", { player: push.player, kinds: push.settings.kinds });
}

async function subscribeBrowser() {
  await navigator.serviceWorker.register(WORKER, { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey: push.settings.public_key };
  return pushManager.subscribe(options).catch(async (error) => {
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe(); // the server had another key
    return pushManager.subscribe(options);
  });
}

async function ownSubscription() {
  return (await navigator.serviceWorker?.getRegistration())?.pushManager?.getSubscription();
}

const sendVisibility = () => request("visibility", { hidden: document.hidden }).catch(() => {});

on("hello", () => {
  push.player = null;
  if (document.hidden) sendVisibility();
});
document.addEventListener("visibilitychange", sendVisibility);
addEventListener("redraw", () => loadItem("push", null) && loadSettings());
navigator.serviceWorker?.addEventListener("message", ({ data }) => location.assign(data.open));
