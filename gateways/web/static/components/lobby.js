// The open tables, the people online and the lobby's chat. The server pushes what changes.

import { app, redraw, tryRequest } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";
import { isolate, pluralize } from "../format.js";
import { gameOf } from "../games.js";
import { on, request } from "../socket.js";
import { chat, chatForm } from "./chat.js";

/** @import { LogLine, MessageOf } from "#types" */

/** @typedef {MessageOf<"overview">["tables"][number]} OpenTable */

const MAX_LINES = 30;

/** @type {OpenTable[]} */
let tables = [];
/** @type {string[]} */
let names = [];
let people = 0;
/** @type {LogLine[]} */
let chatLog = [];

/** @param {boolean} on */
export const followLobby = (on) => request("overview", { on });

on("overview", (changes) => {
  const known = new Map([...tables, ...changes.tables].map((table) => [table.code, table]));
  tables = (changes.codes ?? [...known.keys()]).map((code) => known.get(code));
  [names, people] = [changes.names ?? names, changes.people];
  redraw();
});

on("chat", ({ name, text }) => {
  chatLog = [...chatLog, { name: name ?? "Server", text }].slice(-MAX_LINES);
  redraw();
});

/** @param {OpenTable} table */
function row(table) {
  const { code, status, seats, names } = table;
  const game = gameOf(table);
  const admits = names.length < seats && (status === "waiting" || game.drop_in);
  const state = status === "waiting" ? `${names.length} of ${seats} seated` : status;
  return h(
    "li",
    { key: code },
    h(
      ".what",
      h("strong", game.title),
      " ",
      h("span.note", state),
      h("p.note", names.map(isolate).join(", ")),
    ),
    h("a.button.small", { href: `#/watch/${code}` }, "Watch"),
    admits && h("button.small.primary", { onclick: () => tryRequest("join", { code }) }, "Join"),
  );
}

export function openTables() {
  const others = tables.filter(({ code }) => !app.me?.tables.some((mine) => mine.code === code));
  return h(
    "section.panel.stack",
    { "aria-label": "Open tables" },
    h("h2", "Open tables", clubSuffix()),
    others.length
      ? h("ul.rows", others.map(row))
      : h("p.note", "None just now. Pick a game to start one."),
  );
}

export function lobbyChat() {
  const more = people > names.length && ` and ${people - names.length} more`;
  const who = `${pluralize(people, "player")} here: ${names.map(isolate).join(", ")}`;
  return chat("Lobby", chatLog, chatForm(), h("p.note", who, more));
}
