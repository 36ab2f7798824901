// A room's dialogs: its invitation, its menu, and what the host can do about one person.

import { app, closeDialog, confirm, showDialog, toast, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { isHost, leaveRoom, myself, room } from "../room-session.js";
import { request } from "../socket.js";
import { copyField } from "./dialogs.js";
import { roomCode } from "./evening.js";

/** @import { FormEvent, Member } from "#types" */

/**
 * Asks, and on a yes goes ahead.
 * @param {Parameters<typeof confirm>[0]} question
 * @param {() => unknown} goAhead
 */
const confirmFirst = async (question, goAhead) => (await confirm(question)) && goAhead();

/** The room's QR code, code and link: all that anyone is ever sent. */
export function roomInvitation() {
  const url = `${app.url}/?join=${room.code}`;
  const isLocal = /^(localhost|127\.|\[::1\])/.test(new URL(url).hostname);
  const share = () => navigator.share({ url }).catch(() => {}); // as when it is cancelled
  return h(
    ".room-invitation",
    h("img", { src: `/qr/${room.code}.svg`, alt: "The invitation as a QR code" }),
    h(
      ".stack",
      h("p", h("span.of", room.locked ? "🔒 Locked" : "Room code"), roomCode(room.code)),
      navigator.share
        ? h("button", { onclick: share }, "Share…")
        : h("button", { onclick: showTv }, "Show on a TV"),
    ),
    copyField("Invitation link", url),
    isLocal &&
      h(
        "p.note",
        "For others to join, start the server with --host 0.0.0.0 and open the address that it prints.",
      ),
  );
}

export function showInvitation() {
  showDialog("Invite friends", () =>
    room && [
      roomInvitation(),
      h(
        "p.note",
        "One link lasts all evening. In a terminal: ",
        h("code", `room join ${room.code}`),
      ),
    ]);
}

export function showTv() {
  showDialog("The shared screen", () =>
    room && [
      h(
        "p",
        "Open this address on a television, or in a tab that you share on a call. It shows the game and the score, and nobody’s secrets.",
      ),
      copyField("Address of the shared screen", `${app.url}/tv/${room.code}`),
      h("a.button", { href: `/tv/${room.code}`, target: "_blank" }, "Open it in a new tab"),
    ]);
}

/**
 * A row of a menu.
 * @param {string} label
 * @param {string} note
 * @param {() => unknown} onclick
 */
const item = (label, note, onclick) =>
  h(
    "li",
    h(
      "button",
      { onclick },
      h("span", label),
      h("small.note", note),
    ),
  );

/**
 * A row of a menu that is on or off.
 * @param {string} label
 * @param {string} note
 * @param {boolean} isOn
 * @param {(on: boolean) => unknown} set
 */
const toggle = (label, note, isOn, set) =>
  h(
    "li",
    h(
      "button",
      { role: "switch", "aria-checked": isOn, onclick: () => set(!isOn) },
      h("span", label),
      h("small.note", note),
    ),
  );

export function keepGroup() {
  /** @param {FormEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const club = await request("room_keep", { name: event.target.elements.name.value });
      closeDialog();
      toast(`${club.name} is now on everyone’s home screen.`);
    } catch (error) {
      toast(error.message);
    }
  }
  showDialog("Keep this group", () =>
    h(
      "form.stack",
      { onsubmit },
      h(
        "p",
        "Everyone here becomes a member of a club, with this room for good and standings of its own.",
      ),
      h(
        "label.field",
        h("span", "Name of the club"),
        h("input", { name: "name", required: true, autocomplete: "off" }),
      ),
      h("button.primary", "Keep this group"),
    ));
}

export const endEvening = () =>
  confirmFirst({
    title: "End the evening?",
    text: "Everyone sees the podium. The room stays, and the next game starts a new score.",
    action: "Show the podium",
    isWanted: () => isHost() && !room.playing,
  }, () => tryRequest("room_finish"));

export const stopGame = () =>
  confirmFirst({
    title: "Stop the game?",
    text: "It ends for everyone, and scores no points.",
    action: "Stop it",
    isWanted: () => room?.playing && isHost(),
  }, () => tryRequest("room_stop"));

const replaceCode = () =>
  confirmFirst({
    title: "Replace the link?",
    text: "Those who are here stay. The old link, code and shared screen stop working.",
    action: "Replace the link",
  }, () => tryRequest("room_replace_code"));

const leave = () =>
  confirmFirst({
    title: "Leave the room?",
    text: myself()?.table && room.playing
      ? "You give up your seat in the game too."
      : "To come back you need its link.",
    action: "Leave the room",
  }, () => leaveRoom().catch(({ message }) => toast(message)));

export function showRoomMenu() {
  const bannedAtOpen = room.banned; // each keeps their row, so that the rows below stay put
  /** @param {{ id: string, name: string }} person */
  const ban = ({ id, name }) =>
    toggle(
      `Ban ${name}`,
      "They cannot come in",
      room.banned.some((each) => each.id === id),
      (banned) => tryRequest("room_ban", { player: id, banned }),
    );
  showDialog("This room", () =>
    room && h(
      "ul.menu",
      toggle(
        "Sit out",
        "Watch the next games",
        Boolean(myself()?.sitting_out),
        (out) => tryRequest("room_sit_out", { out }),
      ),
      item("Show on a TV", "Or in a tab on a call", showTv),
      isHost() && [
        toggle(
          "Lock the room",
          "Nobody new can come in",
          room.locked,
          (locked) => tryRequest("room_lock", { locked }),
        ),
        item("Replace the link", "If strangers have got hold of it", replaceCode),
        !room.club && item("Keep this group", "Make a club of it", keepGroup),
        bannedAtOpen.map(ban),
      ],
      item("Leave the room", "It goes from your home screen", leave),
    ));
}

/** @param {Member} person */
export function showPerson({ id: player, name }) {
  const handOver = () =>
    confirmFirst({
      title: `Make ${name} the host?`,
      text: "They pick the games from now on.",
      action: "Hand over",
    }, () => tryRequest("room_host", { player }));
  const remove = () =>
    confirmFirst({
      title: `Remove ${name}?`,
      text: "They lose their seat, and can come back with the link.",
      action: "Remove",
    }, () => tryRequest("room_remove", { player }));
  const ban = () =>
    confirmFirst({
      title: `Ban ${name}?`,
      text:
        "They cannot come back as this player. Lock the room or replace its link to keep out a new one.",
      action: "Ban",
    }, () => tryRequest("room_ban", { player }));
  showDialog(name, () => {
    const person = room?.members.find(({ id }) => id === player);
    if (!person) return h("p", "They are no longer in the room.");
    if (!isHost()) return h("p", "You are no longer the host.");
    return h(
      "ul.menu",
      toggle(
        "Mute",
        "They can play, and cannot chat",
        person.muted,
        (muted) => tryRequest("room_mute", { player, muted }),
      ),
      item("Make host", "They pick the games", handOver),
      item("Remove", "They can come back", remove),
      item("Ban", "They cannot come back", ban),
    );
  });
}
