// A room's screen: what is on or next, who is here, the evening's score and the chat.

import { app, navigate } from "../app.js";
import { h } from "../dom.js";
import { capitalize, pluralize } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import {
  enterRoom,
  forgetRefusal,
  isHost,
  isInTournament,
  myself,
  refusal,
  room,
  roomLog,
} from "../room-session.js";
import { request } from "../socket.js";
import { session } from "../table-session.js";
import { avatar } from "../components/avatar.js";
import { roomName, scoreboard, someNames } from "../components/evening.js";
import { nameForm } from "../components/name-form.js";
import {
  roomInvitation,
  showInvitation,
  showPerson,
  showRoomMenu,
  stopGame,
} from "../components/room-menu.js";
import { whatsNext } from "../components/room-next.js";
import { roomChat } from "../components/room-table.js";
import { tournamentList, tournamentPanel } from "../components/tournament-panel.js";

/** @import { Member, Room, Screen } from "#types" */

const MAX_FACES = 8; // on an invitation

/** @type {Room | null} */
let invitedTo = null; // while someone with no name looks in
let problem = ""; // why they cannot

/** @param {Room} invited */
function invitation(invited) {
  const here = invited.members.filter(({ online }) => online);
  return h(
    "section.invited.lone.panel.stack",
    h(".faces", here.slice(0, MAX_FACES).map((person) => avatar(person))),
    h("h1", h("bdi", roomName(invited))),
    h("p.note", here.length ? `Here now: ${someNames(here)}.` : "Nobody is here just now."),
    invited.locked && h("p", "🔒 The room is locked. Ask its host to unlock it."),
    nameForm("Join the room", () => enterRoom(invited.code)),
  );
}

/**
 * @param {string} code
 * @param {string} message
 */
function shutOut(code, message) {
  function tryAgain() {
    forgetRefusal();
    navigate(`room/${code}`, true);
  }
  return h(
    "section.lone.panel.stack",
    h("span.icon", { "aria-hidden": true }, "🚪"),
    h("h1", "You are not in this room"),
    h("p", { role: "alert" }, message),
    h("a.button.primary", { href: "#/home" }, "Home"),
    h("button", { onclick: tryAgain }, "Try again"),
  );
}

/** @param {Room["tables"][number]} table */
function summary({ seats, over, result }) {
  if (!over) return someNames(seats);
  if (!result) return "Stopped";
  const winners = result.winners.map((seat) => seats[seat]);
  const who = winners.length ? `${someNames(winners)} won` : "Nobody won";
  return `${who}: ${result.reason}`;
}

/** The game that is on or has just ended, with a way to each of its tables. */
function tables() {
  const mine = myself()?.table;
  const isSeated = room.tables.some(({ code, over }) => code === mine && !over);
  /** @param {Room["tables"][number]} table */
  function row(table) {
    const game = gameOf(table);
    const isMine = table.code === mine;
    const href = `#/${isMine ? "table" : "watch"}/${table.code}`;
    const label = table.over ? "Result" : isMine ? "Return" : "Watch";
    return h(
      "li",
      { key: table.code },
      h("span.icon", { "aria-hidden": true }, iconOf(game)),
      h(".what", h("strong", game.title), h("p.note", capitalize(summary(table)))),
      isMine && session?.isMyTurn && h("span.chip.due", "Your turn"),
      (isMine || !isSeated) &&
        h("a.button.small", { href, class: { primary: isMine && !table.over } }, label),
    );
  }
  const ordered = room.tables.toSorted((a, b) => Number(b.code === mine) - Number(a.code === mine));
  return h("ul.rows", { "aria-label": "Tables" }, ordered.map(row));
}

function now() {
  if (isInTournament()) {
    const panel = tournamentPanel(room.code, room.tournament);
    return h("section.now.panel.stack", { "aria-label": "Now" }, panel, room.playing && tables());
  }
  const isFirst = !room.tables.length && !room.ballot && !room.podium;
  return h(
    "section.now.panel.stack",
    { "aria-label": "Now" },
    isFirst && isHost() && roomInvitation(),
    room.playing
      ? [tables(), isHost() && h("button", { onclick: stopGame }, "Stop the game")]
      : [room.tables.length > 0 && !room.ballot && !room.podium && tables(), whatsNext()],
  );
}

function people() {
  /** @param {Member} person */
  function entry(person) {
    const isMe = person.id === app.me?.id;
    const notes = [
      isMe && "you",
      person.id === room.host && "host",
      !person.online && "away",
      person.online && person.sitting_out && "sitting out",
      person.online && !person.sitting_out && room.playing && !person.table && "watching",
      person.muted && "muted",
    ];
    const card = [
      avatar(person),
      h("bdi", person.name),
      h("small", notes.filter(Boolean).join(" · ")),
    ];
    return h(
      "li",
      { key: person.id, class: { away: !person.online } },
      isHost() && !isMe ? h("button", { onclick: () => showPerson(person) }, card) : h("div", card),
    );
  }
  const here = room.members.filter(({ online }) => online).length;
  return h(
    "section.panel.stack",
    { "aria-label": "Who is here" },
    h("h2", `${here} here`),
    h("ul.people.scrolls", { tabindex: 0 }, room.members.map(entry)),
    here === 1 && h("p.note", "Friends appear as they open the link."),
  );
}

const score = () =>
  room.scores.length > 0 &&
  h(
    "section.panel.stack",
    h("h2", "Tonight", h("span.of", `after ${pluralize(room.games_played, "game")}`)),
    h(".scrolls", { tabindex: 0 }, scoreboard(room.scores, app.me?.id)),
  );

function tournaments() {
  const others = room.tournaments.filter(({ number }) => number !== room.tournament);
  return others.length > 0 &&
    h(
      "section.panel.stack",
      { key: "tournaments" },
      h("h2", "Tournaments"),
      tournamentList(room.code, others),
    );
}

/** @type {Screen} */
export const roomScreen = {
  allowsAnonymous: true,
  keepsTable: true,
  title: () => room && `${session?.isMyTurn ? "● Your turn · " : ""}${roomName(room)}`,

  close() {
    if (location.hash !== `#/room/${refusal?.code}`) forgetRefusal();
  },

  async open(code) {
    [invitedTo, problem] = [null, ""];
    if (refusal?.code === code) return;
    if (app.me) return await enterRoom(code);
    try {
      invitedTo = await request("room", { code });
    } catch (error) {
      if (["offline", "retry"].includes(error.code)) throw error;
      problem = error.message;
    }
  },

  draw(code) {
    if (refusal?.code === code) return shutOut(code, refusal.message);
    if (room?.code !== code) {
      return problem ? shutOut(code, problem) : invitedTo && invitation(invitedTo);
    }
    return h(
      ".room.stack",
      h(
        ".table-bar",
        h("a.home.button.small", { href: "#/home", "aria-label": "Home" }, "‹"),
        h("h1", h("bdi", roomName(room))),
        h("button.small", { onclick: showInvitation }, "Invite"),
        h("button.small", { onclick: showRoomMenu }, "Menu"),
      ),
      h(".columns", h(".stack", now(), score(), tournaments(), people()), roomChat(roomLog)),
    );
  },
};
