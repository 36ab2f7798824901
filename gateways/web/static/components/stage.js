// A table's main panel: the players, the status line, the game's view and the result.

import { withRedraw } from "../app.js";
import { h } from "../dom.js";
import {
  botLabel,
  capitalize,
  displayName,
  formatList,
  seatedNames,
  withDisplayNames,
} from "../format.js";
import { chatLine } from "./chat.js";
import { concessions } from "./concessions.js";
import { countdown } from "./countdown.js";
import { shareDetails } from "./dialogs.js";
import { hasFreeSeat } from "./invitation.js";
import { optionChips } from "./options.js";
import { afterRoomGame, pointsTonight } from "./room-table.js";
import { status } from "./status.js";
import { matchLabel } from "./tournament-panel.js";

/** @import { Child, Departure, Player, Update, View } from "#types" */
/** @import { TableSession } from "../table-session.js" */

/**
 * @typedef {object} Source A game to draw: a session, a replay or a drop-in table's last game.
 * @property {Update} update
 * @property {View} view
 * @property {(seconds: number) => number} [countDown]
 */

const SEAT_COLOURS = 6;
/** @type {Record<Departure, string>} */
const DEPARTURES = {
  left: "You left this game.",
  kicked: "You were removed from the table.",
  absent: "You were away for too long, and lost your seat.",
  out_of_time: "You ran out of time, and lost your seat.",
};

/** @param {Source} source */
export function players(source) {
  const { update, view } = source;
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
  const player = ({ name, online: isConnected, left, bot, muted, emoji }, seat) => {
    const online = isConnected || table.next; // they have only gone on to the next table
    if (left && table.status === "waiting") return null;
    const graceS = source.countDown ? update.timers?.grace_s[seat] : null;
    const timeS = update.timers?.time_s?.[seat];
    const isTicking = source.countDown && update.timers?.turn_s[seat] != null;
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
      h("span.seat-mark", { "aria-hidden": true }, emoji || [...name][0].toUpperCase()),
      h(
        "span.who",
        h("bdi", displayName({ name, bot }, table)),
        h(
          "small",
          notes.filter(Boolean).join(" · "),
          graceS != null && [" ", countdown(source.countDown(graceS), "Time to come back")],
        ),
      ),
      timeS != null && countdown(isTicking ? source.countDown(timeS) : timeS, `${name}’s clock`),
      // A new score is a new element, and so pops.
      (badge || badge === 0) && h("strong", { key: typeof badge === "number" ? badge : "" }, badge),
    );
  };
  return h("ul.players", { "aria-label": "Players" }, table.players.map(player));
}

/** @param {Source} source */
export function playersPlace({ update, view }) {
  if (update.table.options.seats === 1 || (update.view != null && view.showsPlayers)) return null;
  return view.playersBelow && update.table.status !== "waiting" ? "below" : "above";
}

/** @param {Update} update */
function verdict({ table, seat }) {
  const { winners, forfeit } = table.result;
  const won = winners.includes(seat);
  if (table.players.length === 1) return won ? "Well done!" : "Game over";
  if (!winners.length) return forfeit ? "Game over" : "It’s a draw";
  if (winners.length === table.players.length) return "It’s a tie";
  const others = winners.filter((each) => each !== seat);
  const names = others.map((each) => displayName(table.players[each], table));
  if (won) return `${formatList(["You", ...names])} win!`;
  return `${formatList(names)} ${names.length > 1 ? "win" : "wins"}`;
}

/**
 * @param {Source} source
 * @param {...Child} more
 */
export function outcome({ update, view }, ...more) {
  const { table, seat } = update;
  return h(
    ".result.stack",
    { role: "alert", class: { won: table.result.winners.includes(seat) } },
    h("h2", (update.view != null && view.verdict(update)) || verdict(update)),
    h("p", `${capitalize(withDisplayNames(table.result.reason, table))}.`),
    more,
  );
}

/**
 * @param {TableSession} session
 * @param {string} code Of the finished game.
 */
function replayLink({ update, code: here, isClosed }, code) {
  const table = isClosed ? "" : `${update.seat === null ? "watch" : "table"}/${here}/`;
  return h("a.button", { href: `#/${table}replay/${code}` }, "Replay");
}

/** @param {TableSession} session */
function homeLink({ parentPath, isInRoom }) {
  const label = parentPath === "home" ? "All games" : `To the ${isInRoom ? "room" : "tournament"}`;
  return h("a.button", { href: `#/${parentPath}` }, label);
}

/**
 * What a player can do once the game is over.
 * @param {TableSession} session
 */
function afterGame(session) {
  const { update, view, game, isClosed } = session;
  const { table, seat } = update;
  if (session.isInRoom) {
    const links = h(".pair", replayLink(session, table.code), homeLink(session));
    return h(
      ".after-game.stack",
      !table.tournament && pointsTonight(),
      afterRoomGame(table.code),
      links,
    );
  }
  const isSeated = seat !== null && !isClosed && !table.in_room && !table.tournament;
  const hasCompany = seatedNames(table).length >= game.min_seats;
  const asked = table.rematch.includes(seat);
  const keen = table.players
    .filter(({ bot }, each) => table.rematch.includes(each) && each !== seat && !bot)
    .map(({ name }) => name);
  const own = isSeated && update.view != null && view.actions(update);
  return [
    isSeated && keen.length > 0 && h("p", `${formatList(keen)} would like to play again.`),
    isSeated && !hasCompany && !table.result.forfeit && h("p", "Nobody is left to play again."),
    h(
      ".actions",
      own,
      isSeated && hasCompany &&
        h(
          "button",
          { class: { primary: !own }, disabled: asked, onclick: session.playAgain },
          asked ? "Waiting for the others…" : "Play again",
        ),
      seat !== null && table.queued && (isClosed || !hasCompany) &&
        h("a.button.primary", { href: `#/queue/${game.name}` }, "Find another opponent"),
      replayLink(session, table.code),
      homeLink(session),
    ),
  ];
}

/**
 * The result, or why the player is out of a game that goes on; and else the status line.
 * @param {TableSession} session
 */
function headline(session) {
  const { update: { table }, departure } = session;
  const why = departure && h("p", h("strong", DEPARTURES[departure]));
  if (table.result) return outcome(session, why, afterGame(session));
  if (!why) return status(session);
  const watch = h("a.button", { href: `#/watch/${table.code}` }, "Watch");
  return h(".result.stack", { role: "alert" }, why, h(".actions", watch, homeLink(session)));
}

/**
 * A drop-in table's finished game, which stays until the player goes on to the next.
 * @param {TableSession} session
 */
function lastGame(session) {
  const { update, view } = session.lastGame;
  const onclick = withRedraw(() => session.dismissLastGame());
  const next = h("button.primary", { onclick }, "Next game");
  return h(
    "section.stage.panel.stack",
    { "aria-label": "Game" },
    playersPlace(session.lastGame) === "above" && players(session.lastGame),
    outcome(session.lastGame, h(".actions", next, replayLink(session, update.table.code))),
    update.view != null && h(".view", { key: "last" }, view.draw(update)),
    playersPlace(session.lastGame) === "below" && players(session.lastGame),
  );
}

/** @param {TableSession} session */
function hostButtons(session) {
  const { game, update: { table } } = session;
  const seated = seatedNames(table).length;
  /** @param {string} strategy */
  const addBot = (strategy) =>
    h(
      "button.small",
      { onclick: () => session.command("add_bot", { strategy }) },
      `Add ${botLabel(game, strategy).toLowerCase()} bot`,
    );
  return h(
    ".actions",
    seated < table.options.seats && game.bots.map(addBot),
    table.options.seats > game.min_seats &&
      h(
        "button.primary",
        { disabled: seated < game.min_seats, onclick: () => session.command("start") },
        "Start the game",
      ),
  );
}

/** @param {TableSession} session */
export function stage(session) {
  if (session.lastGame) return lastGame(session);
  const { update, view, game, log, isHost } = session;
  const { table } = update;
  const latest = log.findLast((line) => !line.unseen);
  const waiting = table.status === "waiting" && !session.isClosed;
  session.showsDeadline = false;
  const board = update.view != null && view.draw(update); // first, since it may show the deadline
  return h(
    "section.stage.panel.stack",
    { "aria-label": "Game" },
    table.tournament && !table.result && matchLabel(session),
    playersPlace(session) === "above" && players(session),
    headline(session),
    waiting && [shareDetails(table.code), optionChips(game, table), isHost && hostButtons(session)],
    update.seat === null &&
      hasFreeSeat(table) &&
      h(".actions", h("a.button.primary", { href: `#/table/${table.code}` }, "Take a seat")),
    table.paused &&
      isHost &&
      h(
        ".actions",
        h(
          "button.primary",
          { onclick: () => session.command("pause", { paused: false }) },
          "Go on",
        ),
      ),
    update.view != null && h(".view", board),
    concessions(session),
    playersPlace(session) === "below" && players(session),
    !waiting && latest && h(".latest.note", { "aria-hidden": true }, chatLine(latest)),
  );
}
