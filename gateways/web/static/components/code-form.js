// A form for entering a table, club or rejoin code.

import { app } from "../app.js";
import { h } from "../dom.js";

/** @import { FormEvent } from "#types" */

let last = { label: "", typed: "", code: "" };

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
    last = { label, typed, code: encodeURIComponent(typed.replace(/[\s-]/g, "").toUpperCase()) };
    app.refusedPath = "";
    return onCode(last.code);
  }

  /**
   * Puts a code back that led nowhere, so that it can be corrected.
   * @param {HTMLInputElement} input
   */
  function mounted(input) {
    if (last.label !== label || !app.refusedPath.endsWith(`/${last.code}`)) return;
    app.refusedPath = "";
    input.value = last.typed;
    input.focus();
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
      mounted,
    }),
    h("button", button),
  );
}
