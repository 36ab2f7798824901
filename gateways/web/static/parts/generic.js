// The view of a game that has none: its board as a terminal draws it, and its moves as buttons.

import { attempt } from "../app.js";
import { capital } from "../words.js";

const MAX_MOVES = 120;

function words(value) {
  if (value === null || typeof value !== "object") return String(value ?? "");
  if (Array.isArray(value)) return value.map(words).join(" ");
  const { type = "", ...fields } = value;
  return `${String(type).replaceAll("_", " ")} ${words(Object.values(fields))}`.trim();
}

export default function ({ h, act }) {
  function typing({ seq }) {
    async function onsubmit(event) {
      event.preventDefault();
      const input = event.target.elements.line;
      if (await attempt("type", { line: input.value, seen: seq })) input.value = "";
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
        h("pre", { tabindex: 0 }, update.text.board),
        h(
          ".actions",
          update.moves
            .slice(0, MAX_MOVES)
            .map((move) => h("button", { onclick: () => act(move) }, capital(words(move)))),
        ),
        update.seat !== null &&
          !update.table.result && [h("p.note", update.text.status), typing(update)],
      ),
  };
}
