// The form that asks a newcomer's name, and so makes their player. A player sees only its button.

import { app, redraw } from "../app.js";
import { h } from "../dom.js";
import { setName } from "../player.js";
import { avatar } from "./avatar.js";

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
      if (!app.me) await setName(event.target.elements.name.value);
      await onNamed();
    } catch (error) {
      problem = error.message;
    }
    redraw();
  }

  /** @param {HTMLElement} form */
  function mounted(form) {
    problem = "";
    form.querySelector("input")?.focus();
  }

  const field = h("input", { name: "name", required: true, autocomplete: "nickname" });
  return h(
    "form.name.stack",
    { onsubmit, mounted },
    app.me
      ? h("p", "You are ", avatar(app.me), " ", h("strong", h("bdi", app.name)))
      : h("label.field", h("span", "Your name"), field),
    problem && h("p.error", { role: "alert" }, problem),
    h("button.primary", label),
    more,
    !app.me && h("a.aside", { href: "#/link" }, "I already play here on another device"),
  );
}
