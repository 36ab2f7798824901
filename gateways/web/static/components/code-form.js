// A form for entering a table, club or rejoin code.

import { h } from "../dom.js";

/** @import { FormEvent } from "#types" */

/**
 * Draws the form. `onCode` gets the code in capitals, without separators, and URL-encoded.
 * @param {string} label
 * @param {string} button
 * @param {(code: string) => unknown} onCode
 */
export function codeForm(label, button, onCode) {
  /** @param {FormEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const typed = event.target.elements.code.value;
    onCode(encodeURIComponent(typed.replace(/[\s-]/g, "").toUpperCase()));
  }

  return h(
    "form.inline",
    { onsubmit },
    h("input", {
      name: "code",
      "aria-label": label,
      placeholder: label,
      required: true,
      autocomplete: "off",
      autocapitalize: "characters",
    }),
    h("button", button),
  );
}
