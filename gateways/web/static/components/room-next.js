// What happens next in a room: the vote, the podium, or the host's choice.
// It is on the room's screen, and under a game's result.

import { app, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { gameOf, iconOf } from "../games.js";
import { isHost, isInTournament, myself, room } from "../room-session.js";
import { avatar } from "./avatar.js";
import { hostOf, podium, someNames, verdict, votersFor } from "./evening.js";
import { endEvening, keepGroup } from "./room-menu.js";
import { tournamentPanel } from "./tournament-panel.js";

const MAX_VOTERS = 4; // whose faces are drawn beside a game

const hostName = () => h("bdi", hostOf(room)?.name ?? "The host");

function ballot() {
  const mine = myself()?.vote;
  /** @param {string} name */
  function choice(name) {
    const game = gameOf({ game: name });
    const voters = votersFor(room, name);
    return h(
      "li",
      { key: name },
      h(
        "button",
        {
          "aria-pressed": mine === name,
          onclick: () => tryRequest("room_vote", { game: name }),
        },
        h("span.icon", { "aria-hidden": true }, iconOf(game)),
        h("span.what", game.title),
        h("span.faces", voters.slice(0, MAX_VOTERS).map((voter) => avatar(voter))),
        h("strong", voters.length),
        h("span.unseen", voters.length === 1 ? "vote" : "votes"),
      ),
    );
  }
  const here = room.members.filter(({ online }) => online);
  const votes = here.filter(({ vote }) => vote).length;
  return [
    h("h2", "What shall we play?"),
    h("ul.ballot", { "aria-label": "Vote" }, room.ballot.map(choice)),
    h("p.note", { role: "status" }, `${votes} of ${here.length} have voted.`),
    isHost() && h(
      ".pair",
      h("button", { onclick: () => tryRequest("room_poll", { open: false }) }, "Call it off"),
      h(
        "button.primary",
        { disabled: !votes, onclick: () => tryRequest("room_play") },
        "Play the winner",
      ),
    ),
  ];
}

function finale() {
  return [
    h("h2", verdict(room.scores)),
    podium(room.scores),
    isHost() && h(
      ".pair",
      !room.club && h("button.primary", { onclick: keepGroup }, "Keep this group"),
      h("a.button", { href: "#/pick" }, "Play on"),
    ),
  ];
}

function hostsChoice() {
  const hasPlayed = room.tables.length > 0 && app.games.has(room.game) && !room.tournament;
  const poll = h("button", { onclick: () => tryRequest("room_poll") }, "Let’s vote");
  const end = room.scores.length > 0 &&
    h("button.wide", { onclick: endEvening }, "End the evening");
  if (!hasPlayed) {
    return h(".pair", poll, h("a.button.primary", { href: "#/pick" }, "Pick a game"), end);
  }
  return h(
    ".pair",
    h("button", { onclick: () => tryRequest("room_play") }, "Play again"),
    h("a.button.primary", { href: "#/pick" }, "Pick a game"),
    h("a.button", { href: `#/pick/${room.game}` }, "Change options"),
    poll,
    end,
  );
}

function guestsWait() {
  const isOut = myself()?.sitting_out;
  return [
    h(
      "p.waiting-for",
      { role: "status" },
      hostName(),
      room.tables.length ? " is picking what’s next" : " is picking a game",
    ),
    isOut && h("p.note", "You are sitting out, so you will watch."),
    isOut && h(
      "button",
      { onclick: () => tryRequest("room_sit_out", { out: false }) },
      "Count me in",
    ),
  ];
}

/** Warns the host of those who would miss a game that began now. */
export function awayNote() {
  const away = room.members.filter(({ online, table }) =>
    !online && (table || !room.tables.length)
  );
  return away.length > 0 && h("p.note", `Away, and will get no seat: ${someNames(away)}.`);
}

/** Draws it. For use while no game is on. */
export function whatsNext() {
  // Keyed, so that a second tap cannot land on a button that has just changed its meaning.
  if (room.ballot) return h(".next.stack", { key: "vote" }, ballot());
  if (room.podium) return h(".next.stack", { key: "podium" }, finale());
  return [
    room.tournament && tournamentPanel(room.code, room.tournament),
    !isInTournament() &&
    h(".next.stack", { key: "pick" }, isHost() ? [hostsChoice(), awayNote()] : guestsWait()),
  ];
}
