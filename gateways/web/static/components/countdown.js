// The time left until a deadline.

import { h } from "../dom.js";
import { formatDuration } from "../format.js";

const LOW_S = 10;
const HOUR_S = 3600;

/**
 * Draws minutes and seconds, or for a distant deadline, words. The caller redraws it.
 * @param {number} seconds
 */
export function countdown(seconds, label = "Time left") {
  const whole = Math.ceil(seconds);
  const clock = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  return h(
    "span.countdown",
    { role: "timer", "aria-label": label, class: { low: whole <= LOW_S } },
    whole < HOUR_S ? clock : formatDuration(whole),
  );
}
