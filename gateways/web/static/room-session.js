// Tracks the room that this tab is in: its state, its chat, and how the player came to be out of it.
//
// The tab stays in its room on every screen, until it goes to a table or a queue outside it.

import { app, navigate, redraw, toast } from "./app.js";
import { on, request } from "./socket.js";
import { keepAwake } from "./wake-lock.js";
import { MAX_LOG } from "./components/chat.js";

/** @import { LogLine, Room } from "#types" */

const RETRY_MS = 1000;
const STORAGE_KEY = "gamenight.room";

/** @type {Room | null} */
export let room = null;
/** @type {LogLine[]} */
export let roomLog = [];
/**
 * Why the player is out of a room, until they ask to go in again.
 * @type {{ code: string, message: string } | null}
 */
export let refusal = null;

/** @type {((lines: LogLine[]) => void)[]} */
const chatListeners = [];
let isFollowing = false; // on this connection
let lastLine = 0;

export const isHost = () => room !== null && room.host === app.me?.id;
export const myself = () => room?.members.find(({ id }) => id === app.me?.id);
/** Whether the room is taken up by a tournament that it plays together. */
export const isInTournament = () =>
  room.tournaments.some(({ number, status }) => number === room.tournament && status !== "over");
/** @param {string} code */
export const isRoomsTable = (code) => Boolean(room?.tables.some((table) => table.code === code));
/** @param {(lines: LogLine[]) => void} listener */
export const onRoomChat = (listener) => chatListeners.push(listener);

/**
 * The code of the room that this tab was in. A reload keeps it, and other tabs have their own.
 * @param {string} [code] With a code, or "" for none, it is saved.
 */
function tabsRoom(code) {
  try {
    if (code !== undefined) sessionStorage.setItem(STORAGE_KEY, code);
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    return room?.code; // storage is blocked
  }
}

function forget() {
  [room, roomLog, lastLine, isFollowing] = [null, [], 0, false];
  tabsRoom("");
  keepAwake(false, "room");
  redraw();
}

export function forgetRefusal() {
  refusal = null;
}

/** Opens a new room, or the room of the club that the tab is in, and goes there. */
export async function openRoom(ofClub = false) {
  const { code } = await request("room_new", { of_club: ofClub });
  if (!/^#\/(table|watch)\//.test(location.hash)) navigate(`room/${code}`);
}

/**
 * Enters a room, or records the refusal. Rethrows an error that a retry may fix.
 * @param {string} code
 */
export async function enterRoom(code) {
  if (isFollowing && room.code === code) return;
  try {
    const joined = await request("room_join", { code });
    // A member may come by a code that has been replaced.
    if (joined.code !== code && location.hash === `#/room/${code}`) {
      navigate(`room/${joined.code}`, true);
    }
  } catch (error) {
    if (["offline", "retry"].includes(error.code)) throw error;
    refusal = { code, message: error.message };
  }
}

/** Enters this tab's room again, after a reload or on a new connection. */
export async function returnToRoom() {
  const code = tabsRoom();
  if (isFollowing || !code) return;
  if (!app.me) return forget();
  try {
    // Joining would undo a removal that happened while the phone was asleep.
    const { members } = await request("room", { code });
    if (members.some(({ id }) => id === app.me.id)) await request("room_join", { code });
    else shutOut(code, "You are no longer in this room.");
  } catch (error) {
    if (error.code === "offline") throw error;
    if (error.code !== "retry") return shutOut(code, error.message);
    await new Promise((done) => setTimeout(done, RETRY_MS));
    await returnToRoom();
  }
}

/**
 * Enters the player's room, if this table is in it. A notification leads straight to a table.
 * @param {string} table
 */
export async function enterRoomOf(table) {
  const code = app.me?.room?.code;
  if (!code || isRoomsTable(table)) return;
  const found = await request("room", { code }).catch(/** @returns {null} */ () => null);
  if (found?.tables.some((each) => each.code === table)) await enterRoom(code);
}

/** Stops following the room. The player stays a member, and gets no seat until they are back. */
export function stepOutOfRoom() {
  if (isFollowing) request("room_away").catch(() => {}); // a lost connection does the same
  forget();
}

export async function leaveRoom() {
  await request("room_leave");
  forget();
  navigate("home");
}

/**
 * Says why the player is out of the room, unless they have gone on to something else.
 * @param {string} code
 * @param {string} message
 */
function shutOut(code, message) {
  const [, screen, argument] = location.hash.split("/");
  const isThere = ["pick", "organise", "table", "watch"].includes(screen) ||
    (screen === "room" && argument === code);
  forget();
  if (!isThere) return toast(message);
  refusal = { code, message };
  navigate(`room/${code}`, true);
}

on("room", (message) => {
  const old = room;
  if (old && old.id !== message.room.id) forget();
  [room, isFollowing] = [message.room, true];
  if (refusal?.code === room.code) forgetRefusal();
  tabsRoom(room.code);
  // A phone that falls asleep between two games gets no seat in the second.
  keepAwake(!room.podium && room.next_up.length > 1, "room");
  if (location.hash === `#/room/${old?.code}` && old.id === room.id) {
    history.replaceState(null, "", `/#/room/${room.code}`); // the host may have replaced it
  }
  const isAtTable = /^#\/(table|watch)\/\w+$/.test(location.hash);
  const isOpening = isInTournament() && !room.playing && old?.tournament !== room.tournament;
  const isPodiumNew = room.podium && old?.podium === false;
  if ((isPodiumNew || (old && isOpening)) && isAtTable) navigate(`room/${room.code}`, true);
  redraw();
});

on("room_chat", ({ lines }) => {
  const fresh = lines.filter(({ number }) => number > lastLine);
  lastLine = fresh.at(-1)?.number ?? lastLine;
  const added = fresh.map(({ name, text }) => ({ name, text }));
  roomLog = [...roomLog, ...added].slice(-MAX_LOG);
  for (const listener of chatListeners) listener(added);
  redraw();
});

on(
  "room_exited",
  ({ message }) => room && shutOut(room.code, message ?? "You have left the room."),
);
on("queued", () => room && stepOutOfRoom());
on("dropped", () => (isFollowing = false));
