// Scales a layout of any size up or down, so that it just fills the space that it is given.

import { h } from "../dom.js";

/** @import { Child } from "#types" */

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.isConnected) rescale(target.closest(".fit"));
    else observer.unobserve(target);
  }
});

/** @param {HTMLElement} box */
function rescale(box) {
  const content = /** @type {HTMLElement} */ (box.firstElementChild);
  const scale = Math.min(
    box.clientWidth / content.offsetWidth,
    box.clientHeight / content.offsetHeight,
    Number(box.dataset.largest),
  );
  content.style.scale = String(scale);
}

/** @param {HTMLElement} box */
function mounted(box) {
  observer.observe(box);
  observer.observe(box.firstElementChild);
}

/**
 * @param {Child} content
 * @param {number} largest The most that it is magnified.
 */
export const fit = (content, largest = 2) =>
  h(".fit", { mounted, "data-largest": largest }, h(".fitted", content));
