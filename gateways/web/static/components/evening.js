// The parts of a room that phones and the shared screen both show: its code, score and podium.

import { h } from "../dom.js";
import { formatList, pluralize } from "../format.js";
import { avatar } from "./avatar.js";

/** @import { Room, Score } from "#types" */

const STEPS = 3;
const MAX_ON_A_STEP = 3;

/** @param {Room} room */
export const hostOf = ({ members, host }) => members.find(({ id }) => id === host);

/** @param {Room} room */
export function roomName(room) {
  const host = hostOf(room);
  return room.club ?? (host ? `${host.name}’s room` : "Game night");
}

/**
 * The people who are here and have no seat in the game that is on.
 * @param {Room} room
 */
export const watchersOf = ({ members }) => members.filter(({ online, table }) => online && !table);

/**
 * The people who have voted for a game.
 * @param {Room} room
 * @param {string} game
 */
export const votersFor = ({ members }, game) => members.filter(({ vote }) => vote === game);

/**
 * Lists names, or past `most` the first of them and a count.
 * @param {{ name: string }[]} people
 * @param {number} most
 */
export function someNames(people, most = 3) {
  const names = people.map(({ name }) => name);
  if (names.length <= most + 1) return formatList(names);
  return formatList([...names.slice(0, most), `${names.length - most} others`]);
}

/**
 * A code in two halves, which are easier to read out. It is copied whole.
 * @param {string} code
 */
export const roomCode = (code) =>
  h("code.room-code", h("span", code.slice(0, 4)), h("span", code.slice(4)));

/**
 * Shows a player's wins, if they have broken a tie in points.
 * @param {Score} score
 * @param {Score[]} scores
 */
const tieBreak = ({ points, place, won }, scores) =>
  scores.some((other) => other.points === points && other.place !== place) &&
  h("small.tie-break", pluralize(won, "win"));

/**
 * The evening's score, with what the last game added.
 * @param {Score[]} scores
 * @param {string} [me] The id of the player to mark.
 */
export function scoreboard(scores, me) {
  /** @param {Score} score */
  const row = (score) =>
    h(
      "li",
      { key: score.id, class: { mine: score.id === me, first: score.place === 1 && score.points } },
      h("span.place", score.place),
      avatar(score),
      h("bdi", score.name),
      tieBreak(score, scores),
      score.gained > 0 && h("small.gained", `+${score.gained}`),
      h("strong", { "aria-label": pluralize(score.points, "point") }, score.points),
    );
  return h("ol.scoreboard", { "aria-label": "Tonight’s score" }, scores.map(row));
}

/**
 * Says who has won the evening.
 * @param {Score[]} scores
 */
export function verdict(scores) {
  const winners = scores.filter(({ place }) => place === 1);
  if (!winners.length) return "That’s it for tonight";
  return `${someNames(winners)} ${winners.length > 1 ? "share" : "wins"} the night!`;
}

/** @param {Score} score */
const isOnPodium = ({ place, points }) => place === 1 || (place <= STEPS && points > 0);

/**
 * The first three places, with all who share one on its step.
 * @param {Score[]} scores
 */
export function podium(scores) {
  const places = [...new Set(scores.filter(isOnPodium).map(({ place }) => place))];
  /** @param {number} place */
  function step(place) {
    const people = scores.filter((score) => score.place === place);
    return h(
      `li.step-${place}`,
      h(".faces", people.slice(0, MAX_ON_A_STEP).map((score) => avatar(score))),
      h("bdi", someNames(people, MAX_ON_A_STEP - 1)),
      tieBreak(people[0], scores),
      h(".block", h("strong", place), h("span", pluralize(people[0].points, "point"))),
    );
  }
  return h("ol.podium", { "aria-label": "Podium" }, places.map(step));
}

/** @param {Score[]} scores */
export const belowPodium = (scores) => scores.filter((score) => !isOnPodium(score));
