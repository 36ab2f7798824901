// The entry point: connects, routes the URL's hash to a screen, and renders it.

import { app, redraw, toast } from "./app.js";
import { render } from "./dom.js";
import { loadGames } from "./games.js";
import { listenForKeys } from "./keyboard.js";
import { onMe, setUpPlayer } from "./player.js";
import { connect, on } from "./socket.js";
import { loadMyTables, myTables } from "./my-tables.js";
import { returnToRoom } from "./room-session.js";
import { layout } from "./components/layout.js";
import { SCREENS } from "./screens/index.js";
import { welcome } from "./screens/welcome.js";
import { closeSession, session } from "./table-session.js";

/** @import { Screen } from "#types" */

const RETRY_MS = 1000;

/** @type {Screen | null} */
let screen = null;
let argument = "";
let routeCount = 0;
let isDrawDue = false;

/** Opens the screen that the URL names. Runs on navigation, and after every reconnection. */
async function route() {
  if (app.connection !== "up") return;
  const thisRoute = ++routeCount;
  const [, name, rest = ""] = location.hash.split("/");
  let next = Object.hasOwn(SCREENS, name) ? SCREENS[name] : SCREENS.home;
  if (!app.name && !next.allowsAnonymous) next = welcome;
  const moved = next !== screen || rest !== argument;
  screen?.close?.();
  [screen, argument] = [next, rest];
  const staysAtTable = screen.atTable
    ? argument === session?.code
    : screen.keepsTable && session?.isInRoom;
  if (session && !staysAtTable) closeSession();
  if (moved) {
    app.dialog = null;
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  try {
    redraw();
    await screen.open?.(argument);
  } catch (error) {
    if (error.code === "retry") setTimeout(() => thisRoute === routeCount && route(), RETRY_MS);
    if (error.code !== "offline") toast(error.message);
  }
  redraw();
}

function draw() {
  isDrawDue = false;
  document.title = [screen?.title?.(argument), "gamenight"].filter(Boolean).join(" · ");
  render(document.getElementById("app"), layout(screen, screen?.draw(argument)));
}

/**
 * Goes to the player's unfinished table of this game, or else to its queue.
 * @param {string} game
 */
async function enterDefaultGame(game) {
  await loadMyTables().catch(() => {});
  const mine = myTables().find(({ table, fault }) =>
    !fault && table.game === game && table.status !== "over"
  )?.table;
  if (!location.hash) {
    history.replaceState(null, "", mine ? `/#/table/${mine.code}` : `/#/queue/${game}`);
  }
}

on("hello", async ({ game, url }) => {
  try {
    app.url = url;
    if (game && !location.hash) await enterDefaultGame(game);
    await loadGames();
    await returnToRoom();
  } catch (error) {
    if (error.code === "offline") return;
    toast(error.message);
  }
  app.connection = "up";
  route();
});

onMe(() => !app.me && !screen?.allowsAnonymous && route());

on("dropped", () => {
  app.connection = "down";
  redraw();
});

// Draws in a microtask, not on an animation frame: a hidden tab gets no frames, and its title has
// to show your turn.
addEventListener("redraw", () => {
  if (!isDrawDue) queueMicrotask(draw);
  isDrawDue = true;
});
addEventListener("hashchange", route);
listenForKeys((key, isRepeat) => screen?.key?.(key, isRepeat));

const invitation = new URLSearchParams(location.search).get("join");
if (invitation) {
  history.replaceState(null, "", `/#/join/${encodeURIComponent(invitation.toUpperCase())}`);
}
connect(setUpPlayer);
redraw();
