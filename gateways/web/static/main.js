// Starts the client, and keeps the screen in step with the address.

import { app, callMe, redraw, toast } from "./app.js";
import { returnToClub } from "./clubs.js";
import { render } from "./dom.js";
import { loadGames } from "./games.js";
import { hearKeys } from "./keys.js";
import { ask, connect, on } from "./link.js";
import { myTables } from "./my-tables.js";
import { frame } from "./parts/frame.js";
import { SCREENS } from "./screens/index.js";
import { welcome } from "./screens/welcome.js";
import { leaveSitting, sitting } from "./sitting.js";

const RETRY_MS = 1000;

let screen = null;
let argument = "";
let visits = 0;
let isDrawDue = false;

/** Opens the screen that the address names: on going there, and again after every reconnection. */
async function route() {
  if (app.link !== "up") return;
  const visit = ++visits;
  const [, name, rest = ""] = location.hash.split("/");
  let next = Object.hasOwn(SCREENS, name) ? SCREENS[name] : SCREENS.home;
  if (!app.name && !next.nameless) next = welcome;
  const moved = next !== screen || rest !== argument;
  screen?.close?.();
  [screen, argument] = [next, rest];
  if (sitting && !(screen.atTable && argument === sitting.code)) leaveSitting();
  if (moved) {
    app.dialog = null;
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  try {
    redraw();
    await screen.open?.(argument);
  } catch (error) {
    if (error.code === "retry") setTimeout(() => visit === visits && route(), RETRY_MS);
    if (error.code !== "offline") toast(error.message);
  }
  redraw();
}

function draw() {
  isDrawDue = false;
  document.title = [screen?.title?.(argument), "gamenight"].filter(Boolean).join(" · ");
  render(document.getElementById("app"), frame(screen, screen?.draw(argument)));
}

/** To a seat that is still in use, or else to the queue. */
async function goStraightInto(game) {
  const tables = (await myTables().catch(() => [])).map(({ table }) => table);
  const mine = tables.find((table) => table.game === game && table.status !== "over");
  if (!location.hash)
    history.replaceState(null, "", mine ? `/#/table/${mine.code}` : `/#/queue/${game}`);
}

on("hello", async ({ game, url }) => {
  try {
    app.url = url;
    if (game && !location.hash) await goStraightInto(game);
    await Promise.all([ask("text"), loadGames()]);
    if (app.name) await callMe(app.name);
  } catch (error) {
    if (error.code === "offline") return;
    app.name = "";
  }
  app.link = "up";
  route();
});

on("dropped", () => {
  app.link = "down";
  redraw();
});

// Not on an animation frame: a hidden tab gets none, and its title has to show your turn.
addEventListener("redraw", () => {
  if (!isDrawDue) queueMicrotask(draw);
  isDrawDue = true;
});
addEventListener("hashchange", route);
hearKeys((key, isHeld) => screen?.key?.(key, isHeld));

const invitation = new URLSearchParams(location.search).get("join");
if (invitation)
  history.replaceState(null, "", `/#/table/${encodeURIComponent(invitation.toUpperCase())}`);
connect(returnToClub);
redraw();
