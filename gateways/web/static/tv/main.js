// The shared screen's entry point. It follows the room or the table whose code is in the address.

import { app, isOffline, redraw, withRedraw } from "../app.js";
import { h, render } from "../dom.js";
import { gameOf, loadGames } from "../games.js";
import { connect, on, request } from "../socket.js";
import { followTournament } from "../tournament-feed.js";
import { keepAwake } from "../wake-lock.js";
import { codeForm } from "../components/code-form.js";
import { follow, followAgain } from "./followed.js";
import { finale, frame, gathering, gatheringIn, oneTable, roomGame, vote } from "./scenes.js";
import { duringRound, tournamentScene } from "./tournament.js";

/** @import { Room } from "#types" */

const RETRY_MS = 2000;
const TILES = 6; // tables on the screen at once
const LAST_GAME_MS = 12_000;
const PAGE_MS = 12_000; // until the next ones take their turn
const RESULT_MS = 3000; // for a round's last result, before its tournament is shown

const code = location.pathname.split("/")[2] ?? "";
const chosenTournament = Number(new URLSearchParams(location.search).get("tournament"));

/** @type {Room | null} */
let room = null;
/** @type {string | null} */
let tableCode = null; // if the address has a table's code
/** @type {string | null} */
let problem = code ? null : "";
/** @type {ReturnType<typeof setTimeout> | null} */
let goingOn = null;
let page = 0;
let isResultFresh = false;
let isDrawDue = false;

/** @returns {Promise<void>} */
async function open() {
  try {
    await loadGames({ forTv: true });
    followAgain();
    if (code && !tableCode) {
      const found = await request("find", { code });
      if (found.kind === "room") await request("room_watch", { code, tables: false });
      else tableCode = found.code;
      problem = null;
    }
  } catch (error) {
    if (error.code === "offline") return;
    if (error.code === "retry") return void setTimeout(open, RETRY_MS);
    problem = error.message;
  }
  app.connection = "up";
  redraw();
}

/**
 * The codes of the tables to show now. Of too many, those still playing take turns.
 * @param {Room} room
 */
function pageOf({ tables, playing }) {
  const worthShowing = tables.length > TILES && playing
    ? tables.filter(({ over }) => !over)
    : tables;
  const start = (page % Math.ceil(worthShowing.length / TILES)) * TILES;
  return worthShowing.slice(start, start + TILES).map((table) => table.code);
}

/** @param {Room} room */
function drawRoom(room) {
  const invitation = room.locked ? null : room.code;
  const showsGame = room.playing || (room.tables.length > 0 && !room.podium && !room.ballot);
  const number = chosenTournament || room.tournament;
  const { tournament } = number ? followTournament(room.code, number) : {};
  const showsRound = number === room.tournament && (room.playing || isResultFresh);
  if (tournament && !showsRound) {
    follow([]);
    return frame(tournamentScene(tournament, page), invitation);
  }
  const shown = follow(showsGame ? pageOf(room) : []);
  if (showsGame) {
    const scene = roomGame(room, shown);
    return frame(tournament ? duringRound(scene, room, tournament, page) : scene, invitation);
  }
  if (room.ballot) return frame(vote(room), invitation);
  if (room.podium) return frame(finale(room), invitation);
  return gatheringIn(room);
}

/** Draws a table that is in no room. It goes on to a rematch. */
function drawTable() {
  const [shown] = follow([tableCode]);
  const table = shown.update?.table;
  if (table?.next) {
    // A game that people drop in to goes on to its next table at once, before anyone has looked.
    goingOn ??= setTimeout(() => {
      [tableCode, goingOn] = [table.next, null];
      redraw();
    }, gameOf(table).drop_in ? LAST_GAME_MS : 0);
  }
  if (table?.status !== "waiting") return frame(oneTable(shown), null);
  const people = table.players.filter(({ left }) => !left);
  const host = table.players[table.host]?.name;
  const note = host && people.length > 1 ? `${host} starts the game` : "Waiting for friends…";
  return gathering(table.code, { title: gameOf(table).title, people, note });
}

function askForCode() {
  follow([]);
  return h(
    "main.ask",
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("h1", "Show a room on this screen"),
    h("p", { role: "alert" }, problem || "Its code is under Invite, on anyone’s phone."),
    codeForm("Room code", "Show", (typed) => location.assign(`/tv/${typed}`)),
  );
}

function draw() {
  isDrawDue = false;
  let scene = null;
  if (problem !== null) scene = askForCode();
  else if (room) scene = drawRoom(room);
  else if (tableCode) scene = drawTable();
  const banner = isOffline() && h("p.offline", { role: "alert" }, "Reconnecting…");
  render(document.getElementById("tv"), scene, banner);
}

on("hello", ({ url }) => {
  app.url = url;
  open();
});
on("dropped", () => {
  app.connection = "down";
  redraw();
});
on("room", (message) => {
  if (room?.playing && !message.room.playing) {
    isResultFresh = true;
    setTimeout(withRedraw(() => (isResultFresh = false)), RESULT_MS);
  }
  room = message.room;
  redraw();
});
on("room_exited", ({ message }) => {
  problem = message ?? "That room has closed.";
  redraw();
});

addEventListener("redraw", () => {
  if (!isDrawDue) queueMicrotask(draw);
  isDrawDue = true;
});
addEventListener("dblclick", () => {
  if (problem === null) document.documentElement.requestFullscreen?.().catch(() => {});
});
setInterval(() => {
  page++;
  redraw();
}, PAGE_MS);

connect(() => Promise.resolve(), "/ws?anonymous");
keepAwake(true);
redraw();
