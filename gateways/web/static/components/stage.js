// A table's main panel: the players, the status line, the game's view and the result.

import { tryRequest } from "../app.js";
import { h } from "../dom.js";
import { capitalize, formatList, pluralize, seatedNames } from "../format.js";
import { chatLine } from "./chat.js";
import { shareDetails } from "./dialogs.js";
import { hasFreeSeat } from "./invitation.js";
import { optionChips } from "./options.js";

/** @import { Child, Player, Update } from "#types" */
/** @import { TableSession } from "../table-session.js" */
/** @import { Playback } from "../playback.js" */

const SEAT_COLOURS = 6;

/** @param {TableSession | Playback} source */
export function players({ update, view }) {
  const { table, waiting_on } = update;
  /**
   * @param {"badge" | "detail"} part
   * @param {number} seat
   */
  const fromView = (part, seat) => update.view != null && view[part]?.(update, seat);
  /**
   * @param {Player} player
   * @param {number} seat
   */
  const player = ({ name, online, left, bot, muted }, seat) => {
    if (left && table.status === "waiting") return null;
    const badge = fromView("badge", seat);
    const notes = [
      seat === update.seat && "you",
      table.status === "waiting" && seat === table.host && "host",
      bot && !name.includes("-bot") && "bot",
      muted && !left && "muted",
      left ? "left" : online ? fromView("detail", seat) : "offline",
    ];
    return h(
      "li.player",
      {
        key: seat,
        class: {
          up: table.status === "playing" && waiting_on.includes(seat),
          away: left || !online,
        },
        "--seat": `var(--seat-${seat % SEAT_COLOURS})`,
      },
      h("span.avatar", { "aria-hidden": true }, [...name][0].toUpperCase()),
      h("span.who", h("bdi", name), h("small", notes.filter(Boolean).join(" · "))),
      (badge || badge === 0) && h("strong", badge),
    );
  };
  return h("ul.players", { "aria-label": "Players" }, table.players.map(player));
}

/** @param {TableSession} session */
function status({ update, view, isMyTurn, isHost, game }) {
  const { table, seat, waiting_on } = update;
  const missing = game.min_seats - seatedNames(table).length;
  const prompt = update.view != null && !table.paused && view.prompt?.(update);
  const awaited = formatList(waiting_on.map((each) => table.players[each].name));
  /** @type {Child} */
  let message = prompt || (awaited ? `Waiting for ${awaited}` : "One moment…");
  if (isMyTurn) message = [h("strong", "Your turn"), prompt && ` · ${prompt}`];
  if (table.paused) message = "The game is paused";
  if (table.status === "waiting") {
    const host = table.players[table.host]?.name ?? "the host";
    message = isHost ? "Start when everyone is here" : `Waiting for ${host} to start`;
    if (missing > 0) message = `Waiting for ${pluralize(missing, "more player")}`;
  }
  return h(
    ".status",
    { role: "status", class: { mine: isMyTurn } },
    h("p", seat === null && "Watching · ", message),
  );
}

/**
 * @param {Update} update
 * @param {...Child} more
 */
export function outcome({ table, seat }, ...more) {
  const { winners, reason } = table.result;
  /** @param {number} each */
  const nameOf = (each) => table.players[each].name;
  const won = winners.includes(seat);
  let verdict = `${formatList(winners.map(nameOf))} ${winners.length > 1 ? "win" : "wins"}`;
  if (!winners.length) {
    verdict = table.result.forfeit || table.players.length === 1 ? "Game over" : "It’s a draw";
  }
  if (won) verdict = table.players.length === 1 ? "Well done!" : "You win!";
  return h(
    ".result.stack",
    { role: "alert", class: { won } },
    h("h2", verdict),
    h("p", `${capitalize(reason)}.`),
    more,
  );
}

/** @param {TableSession} session */
function result({ update, game }) {
  const { table, seat } = update;
  const asked = table.rematch.includes(seat);
  const rematchers = table.players.filter(
    ({ bot }, each) => table.rematch.includes(each) && each !== seat && !bot,
  );
  const again = () => tryRequest("rematch");
  return outcome(
    update,
    rematchers.length > 0 &&
      h("p", `${formatList(rematchers.map(({ name }) => name))} would like to play again.`),
    h(
      ".actions",
      seat !== null &&
        seatedNames(table).length >= game.min_seats &&
        h(
          "button.primary",
          { disabled: asked, onclick: again },
          asked ? "Waiting for the others…" : "Play again",
        ),
      h("a.button", { href: `#/replay/${table.code}` }, "Replay"),
      h("a.button", { href: "#/home" }, "All games"),
    ),
  );
}

/** @param {TableSession} session */
function hostButtons({ game, update: { table } }) {
  const seated = seatedNames(table).length;
  /** @param {string} strategy */
  const addBot = (strategy) =>
    h(
      "button.small",
      { onclick: () => tryRequest("add_bot", { strategy }) },
      `Add ${strategy} bot`,
    );
  return h(
    ".actions",
    seated < table.options.seats && game.bots.map(addBot),
    table.options.seats > game.min_seats &&
      h(
        "button.primary",
        { disabled: seated < game.min_seats, onclick: () => tryRequest("start") },
        "Start the game",
      ),
  );
}

/** @param {TableSession} session */
export function stage(session) {
  const { update, view, game, log, isHost } = session;
  const { table } = update;
  const latest = log.findLast((line) => !line.unseen);
  const waiting = table.status === "waiting";
  return h(
    "section.stage.panel.stack",
    { "aria-label": "Game" },
    table.options.seats > 1 && !(view.showsPlayers && update.view != null) && players(session),
    waiting && session.lastGame && outcome(session.lastGame),
    table.result ? result(session) : status(session),
    waiting && [shareDetails(table.code), optionChips(game, table), isHost && hostButtons(session)],
    update.seat === null &&
      hasFreeSeat(table) &&
      h(".actions", h("a.button.primary", { href: `#/table/${table.code}` }, "Take a seat")),
    table.paused &&
      isHost &&
      h(
        ".actions",
        h("button.primary", { onclick: () => tryRequest("pause", { paused: false }) }, "Go on"),
      ),
    update.view != null && h(".view", view.draw(update)),
    !waiting && latest && h(".latest.note", { "aria-hidden": true }, chatLine(latest)),
  );
}
