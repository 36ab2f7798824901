// What the shared screen shows at each point of an evening.

import { app } from "../app.js";
import { h } from "../dom.js";
import { pluralize } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import {
  belowPodium,
  hostOf,
  podium,
  roomCode,
  roomName,
  scoreboard,
  someNames,
  verdict,
  votersFor,
  watchersOf,
} from "../components/evening.js";
import { face } from "./face.js";
import { fit } from "./fit.js";
import { caption, headline, playersBeside, tiles, wholeTable } from "./table.js";

/** @import { Child, Player, Room, Score } from "#types" */
/** @import { FollowedTable } from "./followed.js" */

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {Child} [label] What this is, in the top left corner.
 * @property {Child} [title] The one thing to know now.
 * @property {Child} body
 * @property {Child} [aside]
 * @property {Child} [caption]
 * @property {Child} [note] In the bottom right corner.
 */

const MAX_SCORES = 8;
const MAX_VOTERS = 12; // whose faces are drawn under a game
const CONFETTI = 60;

const address = () => new URL(app.url).host;
/** @param {string} code */
const qrCode = (code) =>
  h("img.qr", { src: `/qr/${code}.svg`, alt: "The invitation as a QR code" });

/**
 * Draws a scene, with a small invitation in the corner for latecomers.
 * @param {Scene} scene
 * @param {string | null} code Null when nobody can join.
 */
export function frame({ name, label, title, body, aside, caption, note }, code) {
  return h(
    `main.scene.${name}`,
    h(
      "header",
      h("p.label", label),
      h("h1", { role: "status" }, title),
      code && h(".corner", h("p", h("small", address()), roomCode(code)), qrCode(code)),
    ),
    h(".body", body, aside && h("aside", fit(aside, 1))),
    h("footer", h("p", caption), h("p", note)),
  );
}

/**
 * The invitation, beside those who have come.
 * @param {string} code
 * @param {{ title: string, people: Partial<Player>[], note: string, locked?: boolean }} about
 */
export function gathering(code, { title, people, note, locked }) {
  const isLocal = /^(localhost|127\.|\[::1\])/.test(address());
  const columns = Math.max(3, Math.ceil(Math.sqrt(people.length * 1.5)));
  const guests = people.map((person) =>
    h("li", { key: person.id ?? person.name }, face(person), h("bdi", person.name))
  );
  return h(
    "main.gathering",
    h(
      "section.invite",
      { "aria-label": "Invitation" },
      locked ? [h("p.lock", { "aria-hidden": true }, "🔒"), h("h2", "The room is locked")] : [
        h("h2", "Scan to join"),
        qrCode(code),
        h("p", "or enter the code at ", h("strong", address())),
        roomCode(code),
        isLocal &&
        h("small", "For phones to join, start the server with ", h("code", "--host 0.0.0.0")),
      ],
    ),
    h(
      "section.guests",
      h("h1", h("bdi", title)),
      fit(h("ul", { "aria-label": "Who is here", "--columns": columns }, guests), 1.2),
      h("p", { role: "status" }, note),
    ),
  );
}

/** @param {Room} room */
export function gatheringIn(room) {
  const people = room.members.filter(({ online }) => online);
  const host = hostOf(room);
  return gathering(room.code, {
    title: roomName(room),
    people,
    locked: room.locked,
    note: people.length > 1 && host
      ? `${people.length} here · ${host.name} picks the first game`
      : "Waiting for friends…",
  });
}

/** @param {Score[]} scores */
function tonight(scores, title = "Tonight") {
  if (!scores.length) return null;
  return h(
    ".tonight",
    h("h2", title),
    scoreboard(scores.slice(0, MAX_SCORES)),
    scores.length > MAX_SCORES && h("p", `and ${scores.length - MAX_SCORES} more`),
  );
}

/** @param {{ game: string }} table */
function gameLabel(table) {
  const game = gameOf(table);
  return [h("span.icon", { "aria-hidden": true }, iconOf(game)), game.title];
}

/**
 * One table, being played or finished.
 * @param {FollowedTable} table
 * @returns {Scene}
 */
export const oneTable = (table) => ({
  name: table.update?.table.result ? "finished" : "playing",
  label: table.update && gameLabel(table.update.table),
  title: headline(table),
  body: wholeTable(table),
  aside: playersBeside(table),
  caption: caption(table),
});

/**
 * The room's game. When it is over it stays, and the evening's score comes up beside it.
 * @param {Room} room
 * @param {FollowedTable[]} shown
 * @returns {Scene}
 */
export function roomGame(room, shown) {
  const { tables, playing } = room;
  const left = tables.filter(({ over }) => !over).length;
  /** @type {Scene} */
  const scene = tables.length === 1 ? oneTable(shown[0]) : {
    name: playing ? "playing" : "finished",
    label: gameLabel(tables[0]),
    title: playing ? `${left} of ${tables.length} tables playing` : "All tables have finished",
    body: tiles(shown),
  };
  const watchers = watchersOf(room);
  const host = hostOf(room);
  if (playing) return { ...scene, note: watchers.length > 0 && `Watching: ${someNames(watchers)}` };
  return {
    ...scene,
    aside: tonight(room.scores) ?? scene.aside,
    note: host && `${host.name} picks what’s next`,
  };
}

/**
 * @param {Room} room
 * @returns {Scene}
 */
export function vote(room) {
  const most = Math.max(1, ...room.ballot.map((name) => votersFor(room, name).length));
  /** @param {string} name */
  function choice(name) {
    const game = gameOf({ game: name });
    const voters = votersFor(room, name);
    return h(
      "li",
      { key: name, class: { leading: voters.length === most }, "--part": voters.length / most },
      h("span.icon", { "aria-hidden": true }, iconOf(game)),
      h("h2", game.title),
      h(".faces", voters.slice(0, MAX_VOTERS).map((voter) => face(voter))),
      h("strong", { key: voters.length }, voters.length),
    );
  }
  const here = room.members.filter(({ online }) => online);
  const undecided = here.filter(({ vote }) => !vote);
  return {
    name: "voting",
    label: h("bdi", roomName(room)),
    title: "What shall we play?",
    body: fit(h("ul.choices", { "aria-label": "Votes" }, room.ballot.map(choice)), 1.1),
    aside: tonight(room.scores),
    caption: "Vote on your phone.",
    note: undecided.length ? `Still to vote: ${someNames(undecided)}` : "Everyone has voted",
  };
}

/**
 * @param {Room} room
 * @returns {Scene}
 */
export function finale(room) {
  // Spread by multiples of irrational numbers, so that each draw gives the same pieces.
  const confetti = Array.from({ length: CONFETTI }, (_, index) =>
    h("i", {
      "--x": (index * 0.618034) % 1,
      "--phase": (index * Math.SQRT2) % 1,
      "--colour": `var(--seat-${index % 6})`,
    }));
  return {
    name: "finale",
    label: h("bdi", roomName(room)),
    title: verdict(room.scores),
    body: [fit(podium(room.scores)), h(".confetti", confetti)],
    aside: tonight(belowPodium(room.scores), "And then"),
    caption: `${pluralize(room.games_played, "game")} played tonight.`,
  };
}
