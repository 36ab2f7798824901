// The fields for the name and the owner of a new deck or level.

import { app, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { isolate } from "../format.js";

/** @import { FieldEvent } from "#types" */

/** @typedef {{ title: string, owner: "player" | "club" }} Naming */

export const MAX_TITLE_CHARS = 40;

/**
 * @param {string} title
 * @returns {Naming}
 */
export const newNaming = (title) => ({ title, owner: app.club ? "club" : "player" });

/** @param {{ title: string }} naming */
export const titleField = (naming) =>
  h(
    "label.field",
    h("span", "Name"),
    h("input", {
      value: naming.title,
      required: true,
      maxlength: MAX_TITLE_CHARS,
      dir: "auto",
      oninput: withRedraw((/** @type {FieldEvent} */ { target }) => (naming.title = target.value)),
    }),
  );

/** @param {Naming} naming */
export function ownerField(naming) {
  if (!app.club) return h("p.note", "It is yours, and is used only where you choose it.");
  const onchange = withRedraw((/** @type {FieldEvent} */ { target }) => {
    naming.owner = target.value === "club" ? "club" : "player";
  });
  return h(
    "label.field",
    h("span", "Who can choose it"),
    h(
      "select",
      { value: naming.owner, onchange },
      h("option", { value: "club" }, `Everyone in ${isolate(app.club.name)}`),
      h("option", { value: "player" }, "Only me"),
    ),
  );
}
