// Keeps the screen awake, where the browser allows it: over HTTPS, and while the page is visible.

/** @type {Set<string>} */
const reasons = new Set();
/** @type {Promise<WakeLockSentinel | null>} */
let held = Promise.resolve(null);

/**
 * The screen stays awake for as long as any reason holds.
 * @param {boolean} wanted
 */
export function keepAwake(wanted, reason = "table") {
  if (wanted === reasons.has(reason)) return;
  reasons[wanted ? "add" : "delete"](reason);
  renew();
}

function renew() {
  held = held.then(async (lock) => {
    await lock?.release();
    return reasons.size && !document.hidden ? navigator.wakeLock?.request("screen") : null;
  }).catch(/** @returns {null} */ () => null); // as when the battery is low
}

document.addEventListener("visibilitychange", renew); // a hidden page loses its lock
