// The home screen: the games, the player's tables, the open tables and the lobby's chat.

import { app, navigate, redraw, tryRequest } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { on, request } from "../socket.js";
import { myTables } from "../my-tables.js";
import { chat, chatForm } from "../components/chat.js";
import { codeForm } from "../components/code-form.js";
import { hasFreeSeat } from "../components/invitation.js";
import { capitalize, playerRange, pluralize, seatedNames } from "../format.js";

/** @import { Child, Game, LogLine, MyTable, Reply, Screen, Table } from "#types" */

const REFRESH_MS = 3000;
const MAX_SHOWN = 30; // tables, people, or lines of chat
const TOKEN_CHARS = 12;

/** @type {number} */
let timer = null;
let isRefreshing = false;
/** @type {MyTable[]} */
let mine = [];
/** @type {Table[]} */
let open = [];
/** @type {Reply<"who">["people"]} */
let people = [];
/** @type {LogLine[]} */
let chatLog = [];

on("chat", ({ name, text }) => {
  chatLog = [...chatLog, { name: name ?? "Server", text }].slice(-MAX_SHOWN);
  redraw();
});

async function refresh() {
  if (isRefreshing) return;
  isRefreshing = true;
  try {
    const [own, listed, here] = await Promise.all([myTables(), request("tables"), request("who")]);
    mine = own;
    open = listed.tables.filter(({ code }) => !mine.some(({ table }) => table.code === code));
    people = here.people;
    redraw();
  } catch (error) {
    if (!error.code) throw error; // else the next refresh will do
  } finally {
    isRefreshing = false;
  }
}

/** @param {Game} game */
function gameCard(game) {
  return h(
    "a.game.panel",
    { href: `#/game/${game.name}` },
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h(
      "div",
      h("h2", game.title),
      h("p.note", capitalize(game.summary)),
      h("p.note", playerRange(game)),
    ),
  );
}

/**
 * @param {Table} table
 * @param {...Child} buttons
 */
function row(table, ...buttons) {
  const names = seatedNames(table);
  const state = table.status === "waiting"
    ? `${names.length} of ${table.options.seats} seated`
    : table.status;
  return h(
    "li",
    { key: table.code },
    h(
      ".what",
      h("strong", app.games.get(table.game)?.title ?? table.game),
      " ",
      h("span.note", state),
      h("p.note", names.join(", ")),
    ),
    buttons,
  );
}

/** @param {MyTable} myTable */
function myRow({ table, isMyTurn, fault }) {
  if (fault) {
    const title = app.games.get(table.game)?.title ?? table.game;
    return h(
      "li",
      { key: table.code },
      h(".what", h("strong", `${title}, table ${table.code}`), h("p.note", fault)),
    );
  }
  return row(
    table,
    isMyTurn && h("span.chip.due", "Your turn"),
    h("a.button.small.primary", { href: `#/table/${table.code}` }, "Return"),
  );
}

/** @param {Table} table */
function openRow(table) {
  return row(
    table,
    h("a.button.small", { href: `#/watch/${table.code}` }, "Watch"),
    hasFreeSeat(table) &&
      h(
        "button.small.primary",
        { onclick: () => tryRequest("join", { code: table.code }) },
        "Join",
      ),
  );
}

/** @param {string} code */
const enterCode = (code) => navigate(`${code.length === TOKEN_CHARS ? "seat" : "table"}/${code}`);

/** @type {Screen} */
export const home = {
  open() {
    timer = setInterval(refresh, REFRESH_MS);
    return refresh();
  },
  close: () => clearInterval(timer),
  title: () => mine.some(({ isMyTurn }) => isMyTurn) && "● Your turn",

  draw() {
    return h(
      ".home.stack",
      mine.length > 0 &&
        h(
          "section.mine.panel",
          { "aria-label": "My tables" },
          h("h2", "My tables"),
          h("ul.rows", mine.map(myRow)),
        ),
      h("h1", "What shall we play?"),
      h(".games", [...app.games.values()].map(gameCard)),
      h(
        ".columns",
        h(
          "section.panel.stack",
          { "aria-label": "Open tables" },
          h("h2", "Open tables", clubSuffix()),
          open.length
            ? h("ul.rows", open.slice(0, MAX_SHOWN).map(openRow))
            : h("p.note", "None just now. Pick a game to start one."),
          codeForm("Table code or rejoin code", "Go", enterCode),
        ),
        chat(
          "Lobby",
          chatLog,
          chatForm(),
          h(
            "p.note",
            `${pluralize(people.length, "player")} here: `,
            people
              .slice(0, MAX_SHOWN)
              .map(({ name }) => name)
              .join(", "),
          ),
        ),
      ),
    );
  },
};
