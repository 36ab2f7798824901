// The form for setting the player's name.

import { app, redraw, setName } from "../app.js";
import { h } from "../dom.js";

/** @import { Child, FormEvent } from "#types" */

let problem = "";

/**
 * @param {string} label
 * @param {() => unknown} onNamed
 * @param {...Child} more
 */
export function nameForm(label, onNamed, ...more) {
  /** @param {FormEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    problem = "";
    try {
      await setName(event.target.elements.name.value);
      await onNamed();
    } catch (error) {
      problem = error.message;
    }
    redraw();
  }

  /** @param {HTMLElement} input */
  function mounted(input) {
    problem = "";
    input.focus();
  }

  return h(
    "form.name.stack",
    { onsubmit },
    h(
      "label.field",
      h("span", "Your name"),
      h("input", {
        name: "name",
        value: app.name,
        required: true,
        autocomplete: "nickname",
        mounted,
      }),
    ),
    problem && h("p.error", { role: "alert" }, problem),
    h("button.primary", label),
    more,
  );
}
