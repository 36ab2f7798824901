// Keeps the screen awake, where the browser allows it: over HTTPS, and while the page is visible.

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null>} */
let held = Promise.resolve(null);

/** @param {boolean} wanted */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  renew();
}

function renew() {
  held = held.then(async (lock) => {
    await lock?.release();
    return isWanted && !document.hidden ? navigator.wakeLock?.request("screen") : null;
  }).catch(/** @returns {null} */ () => null); // as when the battery is low
}

document.addEventListener("visibilitychange", renew); // a hidden page loses its lock
