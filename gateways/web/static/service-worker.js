// The service worker: shows pushed notifications, and opens their pages. It caches nothing, so a
// page is never older than its server.

/// <reference no-default-lib="true" />
/// <reference lib="esnext" />
/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, body, path, tag } = event.data.json();
  const icons = { icon: "/static/icons/192.png", badge: "/static/icons/badge.png" };
  // Without `renotify`, one that replaces an earlier turn's would come in silence.
  const options = { body, tag, renotify: true, data: path, ...icons };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});

// A push service may replace a subscription while no page is open.
worker.addEventListener("pushsubscriptionchange", (event) => {
  const change = /** @type {ExtendableEvent} */ (event);
  change.waitUntil(renew());
});

/**
 * Opens a page in the tab that was used last, other than a shared screen, or else in a new one.
 * @param {string} path
 */
async function openPage(path) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => new URL(url).pathname === "/");
  if (!tab) return worker.clients.openWindow(path);
  tab.postMessage({ open: path });
  return tab.focus();
}

async function renew() {
  const { public_key, endpoint, kinds } = await (await fetch("/api/me/notifications")).json();
  if (!(public_key && endpoint)) return;
  const options = { userVisibleOnly: true, applicationServerKey: public_key };
  const subscription = await worker.registration.pushManager.subscribe(options);
  await fetch("/api/me/notifications/subscribe", {
    method: "POST",
    body: JSON.stringify({ ...subscription.toJSON(), kinds }),
  });
}
