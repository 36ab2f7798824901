// The fallback view for a game with no view.js: its terminal board, and a button for each move.

import { capitalize } from "../format.js";

/** @import { CreateView, FormEvent } from "#types" */

const MAX_MOVES = 120;

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (Array.isArray(value)) return value.map(describe).join(" ");
  const { type = "", ...fields } = /** @type {Record<string, unknown>} */ (value);
  return `${String(type).replaceAll("_", " ")} ${describe(Object.values(fields))}`.trim();
}

/** @type {CreateView} */
export default function ({ h, act, typeMove }) {
  function moveForm() {
    /** @param {FormEvent} event */
    async function onsubmit(event) {
      event.preventDefault();
      const input = event.target.elements.line;
      if (await typeMove(input.value)) input.value = "";
    }
    const label = "Type a move";
    return h(
      "form.inline",
      { onsubmit },
      h("input", { name: "line", "aria-label": label, placeholder: label, autocomplete: "off" }),
      h("button", "Play"),
    );
  }

  return {
    draw: (update) =>
      h(
        ".generic.stack",
        h("pre", { tabindex: 0, role: "group", "aria-label": "Board" }, update.text.board),
        h(
          ".actions",
          update.moves
            .slice(0, MAX_MOVES)
            .map((move) => h("button", { onclick: () => act(move) }, capitalize(describe(move)))),
        ),
        update.seat !== null &&
          !update.table.result && [h("p.note", update.text.status), moveForm()],
      ),
  };
}
