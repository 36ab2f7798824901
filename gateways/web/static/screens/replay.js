// The replay screen, which steps through a finished game as a spectator saw it.

import { redirectOnError, redraw, withRedraw } from "../app.js";
import { h } from "../dom.js";
import { chat } from "../components/chat.js";
import { rulesButton } from "../components/dialogs.js";
import { outcome, players, playersPlace } from "../components/stage.js";
import { loadPlayback } from "../playback.js";
import { historyPath } from "./history.js";

/** @import { LogLine, Screen } from "#types" */
/** @import { Playback } from "../playback.js" */

const KEEP_FILE_MS = 60_000;
/** @type {Record<string, { label: string, sign: string, by: number }>} */
const JUMPS = {
  Home: { label: "First step", sign: "«", by: -Infinity },
  ArrowLeft: { label: "Step back", sign: "‹", by: -1 },
  ArrowRight: { label: "Step forward", sign: "›", by: 1 },
  End: { label: "Last step", sign: "»", by: Infinity },
};

/** @type {Playback | null} */
let playback = null;

/**
 * Whether the URL names this replay: `#/replay/CODE`, or from a table, `#/table/CODE/replay/CODE`.
 * @param {string} code
 */
const isWanted = (code) => location.hash.endsWith(`/replay/${code}`);

function backLink() {
  const table = /^#\/((?:table|watch)\/\w+)\/replay\//.exec(location.hash)?.[1];
  const label = table ? "Back to the table" : "Back to the history";
  return h("a.button.small", { href: `#/${table ?? historyPath()}`, "aria-label": label }, "‹");
}

function save() {
  const href = URL.createObjectURL(new Blob([playback.asJsonLines()]));
  const download = `${playback.game.name}-${playback.code}.jsonl`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}

function controls() {
  const { at, first, last } = playback;
  const position = `${at - first + 1} of ${last - first + 1}`;
  // Not `disabled`, which would take the keyboard's focus away at either end.
  /** @param {[string, typeof JUMPS[string]]} jump */
  const button = ([key, { label, sign, by }]) =>
    h(
      "button",
      {
        class: { primary: by === 1 },
        title: label,
        "aria-label": label,
        "aria-keyshortcuts": key,
        "aria-disabled": at === (by < 0 ? first : last),
        onclick: withRedraw(() => playback.goTo(at + by)),
      },
      sign,
    );
  const buttons = Object.entries(JUMPS).map(button);
  return h(
    ".transport",
    { "data-repeats": true },
    h(".actions", buttons.toSpliced(2, 0, h("span.position", position))),
    h("input", {
      type: "range",
      min: first,
      max: last,
      value: at,
      "aria-label": "Step",
      "aria-valuetext": position,
      oninput: withRedraw(({ target }) => playback.goTo(target.valueAsNumber)),
    }),
  );
}

/** @param {LogLine} line */
const headline = ({ name, text }) => [name && [h("bdi", name), ": "], text.split("\n")[0]];

function stage() {
  const { update, view, log, at, last } = playback;
  const hasView = update.view != null;
  return h(
    "section.stage.panel.stack",
    { "aria-label": "Game" },
    controls(),
    playersPlace(playback) === "above" && players(playback),
    at === last
      ? outcome(playback)
      : h(".status", h("p", { role: "status" }, headline(log.at(-1) ?? { text: "" }))),
    hasView && h(".view", view.draw(update)),
    playersPlace(playback) === "below" && players(playback),
  );
}

/** @type {Screen} */
export const replay = {
  allowsAnonymous: true,
  title: () => playback && `Replay of ${playback.game.title}`,

  async open(code) {
    if (playback?.code === code) return; // a reconnection keeps its place
    playback = null;
    const back = location.hash.slice(2).split("/replay/").at(-2) ?? historyPath();
    const loaded = await loadPlayback(code).catch((error) => redirectOnError(error, back));
    if (loaded && isWanted(code)) playback = loaded;
  },

  close() {
    if (!isWanted(playback?.code)) playback = null;
  },

  key(key) {
    if (!playback || !Object.hasOwn(JUMPS, key)) return false;
    playback.goTo(playback.at + JUMPS[key].by);
    redraw();
    return true;
  },

  draw(code) {
    if (playback?.code !== code) return h("p.panel.note", "Loading…");
    return h(
      ".at-table.replay.stack",
      { key: code },
      h(
        ".table-bar",
        backLink(),
        h("h1", playback.game.title, h("span.of", `Replay of ${code}`)),
        rulesButton(playback.game),
        h("button.small", { title: "Save it as JSON lines", onclick: save }, "Export"),
      ),
      h(".columns", stage(), chat("So far", playback.log)),
    );
  },
};
