// The home screen: Play with friends, the player's own games, one box for any link or code, and
// then the games to play alone or with strangers.

import { app, navigate, redraw, toast, tryRequest } from "../app.js";
import { enterClub } from "../clubs.js";
import { pathFor } from "../codes.js";
import { h } from "../dom.js";
import { capitalize, displayName, playerRange, tableState } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import { followMyTables, loadMyTables, myTables } from "../my-tables.js";
import { refreshMe } from "../player.js";
import { openRoom, room } from "../room-session.js";
import { roomName, someNames } from "../components/evening.js";
import { followLobby, lobbyChat, openTables } from "../components/lobby.js";

/** @import { Child, Club, FormEvent, Game, MyTable, Screen } from "#types" */

const MAX_RESULTS = 5; // the next come up as these are seen

let problem = ""; // with what was typed into the box

/** @param {Error} error */
const showError = ({ message }) => toast(message);

function hero() {
  if (room) {
    const here = room.members.filter(({ online }) => online);
    return h(
      "section.hero",
      { key: "in" },
      h("div", h("h1", h("bdi", roomName(room))), h("p", `Here now: ${someNames(here)}.`)),
      h("a.button.big", { href: `#/room/${room.code}` }, "Back to the room"),
    );
  }
  return h(
    "section.hero",
    h(
      "div",
      h("h1", "It’s game night"),
      h("p", "One link for the whole evening. Friends join on their phones."),
    ),
    h("button.big", { onclick: () => openRoom().catch(showError) }, "Play with friends"),
  );
}

/**
 * @param {{ key: string, icon: string, title: Child, note: Child }} about
 * @param {...Child} controls
 */
const row = ({ key, icon, title, note }, ...controls) =>
  h(
    "li",
    { key },
    h("span.icon", { "aria-hidden": true }, icon),
    h(".what", h("strong", title), h("p.note", note)),
    controls,
  );

/** @param {MyTable} mine */
function company({ table, seat }) {
  const others = table.players.filter(({ left }, each) => each !== seat && (table.result || !left));
  const people = others.map((player) => ({ name: displayName(player, table) }));
  return people.length ? `with ${someNames(people, 2)}` : "";
}

/**
 * @param {MyTable} mine
 * @param {Child} note
 */
function about(mine, note) {
  const game = gameOf(mine);
  return { key: mine.code, icon: iconOf(game), title: mine.table?.tournament || game.title, note };
}

/** @param {MyTable} mine */
function gameRow(mine) {
  const { code, table, my_turn, fault } = mine;
  if (fault) return row({ ...about(mine, fault), title: `${gameOf(mine).title}, table ${code}` });
  const state = my_turn ? h("span.chip.due", "Your turn") : capitalize(tableState(table));
  return row(
    about(mine, [state, " ", company(mine)]),
    h("a.button.small", { href: `#/table/${code}`, class: { primary: my_turn } }, "Return"),
  );
}

/** @param {MyTable} mine */
function resultRow(mine) {
  const { code, seat, table: { result, players } } = mine;
  let outcome = players[seat].left ? "You lost your seat in the game" : "Finished";
  if (result?.winners.includes(seat)) outcome = "You won";
  const dismiss = async () => (await tryRequest("see_result", { code })) && refreshMe();
  return row(
    about(mine, `${outcome} ${company(mine)}`),
    h("a.button.small", { href: `#/table/${code}` }, "Result"),
    h("button.small", { "aria-label": "Dismiss", onclick: dismiss }, "✕"),
  );
}

function yourGames() {
  const rows = [...myTables().map(gameRow), ...app.me.results.slice(0, MAX_RESULTS).map(resultRow)];
  return list("Your games", rows);
}

/** @param {Club} club */
function clubRow({ name, code }) {
  const visit = () => enterClub(code).then(() => navigate("club"), showError);
  const meet = () => enterClub(code).then(() => openRoom(true)).catch(showError);
  return row(
    { key: code, icon: "🏆", title: h("bdi", name), note: "Your club" },
    h("button.small", { "aria-label": `${name}: the club`, onclick: visit }, "Club"),
    h("button.small", { "aria-label": `${name}: its room`, onclick: meet }, "Room"),
  );
}

function yourGroups() {
  const { room: last, clubs } = app.me;
  const roomRow = last && last.code !== room?.code && row(
    {
      key: last.code,
      icon: "🛋️",
      title: h("bdi", last.club ?? (last.host ? `${last.host}’s room` : "Game night")),
      note: "Your room",
    },
    h("a.button.small", { href: `#/room/${last.code}` }, "Go in"),
  );
  return list("Your groups", [roomRow, ...clubs.map(clubRow)].filter(Boolean));
}

/**
 * @param {string} title
 * @param {Child[]} rows
 */
const list = (title, rows) =>
  rows.length > 0 &&
  h("section.mine.panel", { key: title, "aria-label": title }, h("h2", title), h("ul.rows", rows));

function box() {
  /** @param {FormEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    problem = "";
    try {
      const path = await pathFor(event.target.elements.code.value);
      if (location.hash !== `#/${path}`) navigate(path);
    } catch (error) {
      problem = error.message;
    }
    redraw();
  }
  return h(
    "form.panel.stack",
    { onsubmit },
    h("h2", "Been invited?"),
    h(
      ".inline",
      h("input", {
        name: "code",
        "aria-label": "Link or code",
        placeholder: "Any link or code",
        required: true,
        autocomplete: "off",
        autocapitalize: "characters",
        spellcheck: "false",
      }),
      h("button", "Go"),
    ),
    problem && h("p.error", { role: "alert" }, problem),
  );
}

/** @param {Game} game */
const gameCard = (game) =>
  h(
    "a.game.panel",
    { href: `#/game/${game.name}` },
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h(
      "div",
      h("h3", game.title),
      h("p.note", capitalize(game.summary)),
      h("p.note", playerRange(game)),
    ),
  );

/** @type {Screen} */
export const home = {
  title: () => myTables().some(({ my_turn }) => my_turn) && "● Your turn",

  open() {
    problem = "";
    followMyTables(true);
    return Promise.all([loadMyTables(), followLobby(true)]);
  },

  close() {
    followMyTables(false);
    followLobby(false).catch(() => {}); // a lost connection has ended it
  },

  draw: () =>
    app.me && h(
      ".home.stack",
      hero(),
      yourGames(),
      yourGroups(),
      box(),
      h("h2", "Play alone, or with anyone"),
      h(".games", [...app.games.values()].map(gameCard)),
      // In a room, what the player says goes to the room.
      h(".columns", openTables(), !room && lobbyChat()),
    ),
};
