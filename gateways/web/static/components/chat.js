// The chat panel, whose log mixes chat with the sentences for events.

import { tryRequest } from "../app.js";
import { h } from "../dom.js";
import { isolate, withDisplayNames } from "../format.js";

/** @import { Child, FormEvent, LogLine, Update, View } from "#types" */

export const MAX_LOG = 200;

const keys = new WeakMap(); // so that a screen reader is told of new lines only
let lastKey = 0;

/** @param {string} text */
const sayInLobby = (text) => tryRequest("say", { text });

/**
 * Turns an update's events into log lines.
 * @param {Update} update
 * @param {View} [view]
 * @returns {LogLine[]}
 */
export function logLines(update, view) {
  return update.events.flatMap(/** @returns {LogLine[]} */ (event, index) => {
    if (event.type === "table.said") {
      return [{
        name: `${event.name ?? "Server"}${event.to ? " (in private)" : ""}`,
        text: event.text,
      }];
    }
    if (event.type === "table.replaced") {
      return [{ text: `A bot is standing in for ${isolate(event.name)}.` }];
    }
    const isGames = !String(event?.type).startsWith("table.");
    const told = isGames && update.view != null ? view?.tell?.(event, update) : null;
    const text = told ?? withDisplayNames(update.text.events[index], update.table);
    return text ? [{ text, unseen: view?.hides?.(event) }] : [];
  });
}

/** @param {LogLine} line */
export function chatLine(line) {
  if (!keys.has(line)) keys.set(line, ++lastKey);
  return h(
    "p",
    {
      key: keys.get(line),
      class: { said: line.name, unseen: line.unseen, tabular: line.text.includes("\n") },
    },
    // Chat has a direction of its own. An event's sentence is English, whatever name it starts with.
    line.name ? [h("strong", h("bdi", line.name)), " ", h("bdi", line.text)] : line.text,
  );
}

/**
 * @param {string} title
 * @param {LogLine[]} lines
 * @param {Child} [footer] Goes below the log.
 * @param {Child} [note] Goes above the log.
 */
export function chat(title, lines, footer, note) {
  return h(
    "section.chat.panel.stack",
    { "aria-label": title },
    h("h2", title),
    note,
    lines.length > 0 || !note
      ? h(
        ".log",
        { role: "log", "aria-label": "Messages", tabindex: 0 },
        h("div", lines.map(chatLine)),
      )
      : null,
    footer,
  );
}

/**
 * The form for sending a line of chat. While the player is muted, it keeps what they had typed.
 * @param {(text: string) => Promise<boolean>} [send] Resolves to whether the line was sent.
 */
export function chatForm(isMuted = false, send = sayInLobby) {
  /** @param {FormEvent} event */
  async function say(event) {
    event.preventDefault();
    const input = event.target.elements.text;
    const text = input.value;
    input.value = "";
    if (text.trim() && !(await send(text))) input.value ||= text;
  }

  return [
    h(
      "form.inline",
      { onsubmit: say },
      h("input", {
        name: "text",
        "aria-label": "Message",
        placeholder: isMuted ? "You are muted" : "Say something",
        autocomplete: "off",
        dir: "auto",
        // Not `disabled`, which drops the focus: the rest of a line would go to the game's keys.
        readonly: isMuted,
        "aria-disabled": isMuted,
      }),
      h("button", { disabled: isMuted }, "Send"),
    ),
    isMuted && h("p.note", "You are muted, so you cannot chat here."),
  ];
}
