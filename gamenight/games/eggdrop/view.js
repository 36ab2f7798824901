// Eggdrop's browser view.

/** @import { Action, Child, ContentView, CreateView, EventOf, H, PressEvent, Update } from "#types" */

/** @typedef {{ id: number, x: number, y: number, gone?: boolean }} Egg */
/** @typedef {{ rows: string[], eggs: Egg[] }} Frame */
/** @typedef {"undo" | "restart" | "hint" | "done"} Command */

/** @type {Record<string, string>} */
const TILES = {
  "#": "wall",
  ".": "grass",
  0: "grass",
  O: "nest",
  "@": "full",
  P: "pan",
  " ": "hole",
};
/** @type {Record<string, { name: string, arrow: string, x: number, y: number }>} */
const DIRECTIONS = {
  f: { name: "up", arrow: "↑", x: 0, y: -1 },
  l: { name: "left", arrow: "←", x: -1, y: 0 },
  b: { name: "down", arrow: "↓", x: 0, y: 1 },
  r: { name: "right", arrow: "→", x: 1, y: 0 },
};
/** @type {Record<string, string>} */
const KEYS = { ArrowUp: "f", ArrowLeft: "l", ArrowDown: "b", ArrowRight: "r" };
/** @type {Record<string, Command>} */
const COMMAND_KEYS = { u: "undo", h: "hint" };
const LABELS = { undo: "Undo", restart: "Restart", hint: "Hint", done: "Done" };
const FRAME_MS = 55;
const MAX_BACKLOG = 40; // frames; past that the picture would trail too far behind the game
const SWIPE_PX = 24;

/** @type {{ level: string, after: string } | null} */
let nextLevel = null; // asked for under the result at one table, and picked at the next

/**
 * @param {Update<"eggdrop">} update
 * @param {Action<"eggdrop">["type"]} type
 */
const offered = ({ moves }, type) => moves.some((move) => move.type === type);
/** @param {string[]} rows */
const widthOf = (rows) => Math.max(...rows.map((row) => row.length));
/** @param {string} moves */
const arrows = (moves) => [...moves.slice(-20)].map((move) => DIRECTIONS[move].arrow).join("");

/**
 * @param {string[]} rows
 * @returns {Frame}
 */
function frameOf(rows) {
  const eggs = rows.flatMap((row, y) =>
    [...row].flatMap((tile, x) => (tile === "0" ? [{ x, y }] : []))
  );
  return {
    rows: rows.map((row) => row.replaceAll("0", ".")),
    eggs: eggs.map((egg, id) => ({ ...egg, id })),
  };
}

/**
 * Yields the animation frames of a tilt, following Tray.roll. The server decides the last frame.
 * @param {Frame} frame
 * @param {string} move
 */
function* roll({ rows, eggs }, move) {
  const direction = DIRECTIONS[move];
  /** @param {Egg} egg */
  const lead = (egg) => egg.x * direction.x + egg.y * direction.y;
  for (;;) {
    const rolling = eggs.filter((egg) => !egg.gone).sort((a, b) => lead(b) - lead(a));
    const taken = new Set();
    let moved = false;
    eggs = rolling.map((egg) => {
      const [x, y] = [egg.x + direction.x, egg.y + direction.y];
      const tile = rows[y]?.[x];
      if ((tile === "." && !taken.has(`${x},${y}`)) || tile === "O" || tile === "P") {
        egg = { id: egg.id, x, y, gone: tile !== "." };
        moved = true;
        if (tile === "O") rows = rows.with(y, `${rows[y].slice(0, x)}@${rows[y].slice(x + 1)}`);
      }
      if (!egg.gone) taken.add(`${egg.x},${egg.y}`);
      return egg;
    });
    if (!moved) return;
    yield { rows, eggs: eggs.sort((a, b) => a.id - b.id) };
  }
}

/**
 * @param {string[]} rows
 * @param {H} h
 */
const floorOf = (rows, h) =>
  h(
    ".floor",
    rows.map((row) => [...row.padEnd(widthOf(rows))].map((tile) => h(`i.tile.${TILES[tile]}`))),
  );
/**
 * @param {Egg} egg
 * @param {number} generation
 * @param {H} h
 */
const eggOf = ({ id, x, y, gone }, generation, h) =>
  h("i.egg", { key: `${generation} ${id}`, class: { gone }, "--x": x, "--y": y });
/** @param {string[]} rows */
const trayProps = (rows) => ({
  role: "img",
  "aria-label": describe(rows),
  "--cols": widthOf(rows),
  "--rows": rows.length,
});

/** @param {string[]} rows */
function describe(rows) {
  /** @param {string} tile */
  const places = (tile) =>
    rows.flatMap((row, y) =>
      [...row].flatMap((each, x) => (each === tile ? [`${y + 1} ${x + 1}`] : []))
    );
  const kinds = Object.entries({ Eggs: "0", Nests: "O", Pans: "P" });
  return `Tray, by row and column. ${
    kinds.map(([name, tile]) => `${name}: ${places(tile).join(", ") || "none"}.`).join(" ")
  }`;
}

/**
 * A level's name as it is shown: `my:office-party` is "Office party".
 * @param {string} name
 */
const titleOf = (name) =>
  name.replace(/^my:|-[0-9a-f]{16}$/g, "").replaceAll("-", " ").replace(
    /^./,
    (c) => c.toUpperCase(),
  );

export const controls = "Swipe on the tray or press the arrow keys. U is undo, and H a hint.";
/** @type {ContentView<{ rows: string[] }>} */
export const content = {
  example: "3\n5\n#####\n#0.O#\n#####",
  preview({ rows }, h) {
    const eggs = frameOf(rows).eggs.map((egg) => eggOf(egg, 0, h));
    return h(".eggdrop", h(".tray", trayProps(rows), floorOf(rows, h), eggs));
  },
};

/** @type {CreateView<"eggdrop">} */
export default function ({ h, act, confirm, cue, playAgain, redraw, secondsLeft }) {
  /** @type {Frame[]} */
  let frames = []; // the animation's queue; the first is on screen
  let generation = 0; // goes up when the tray jumps, so that eggs do not slide to their new places
  /** @type {number | null} */
  let timer = null;
  /** @type {EventOf<"eggdrop", "hinted" | "thinking"> | null} */
  let hint = null;
  /** @type {PointerEvent | null} */
  let touch = null;
  /** @type {{ rows?: string[], drawn?: Child }} */
  let floor = {}; // the tiles as last drawn; a tray can have thousands
  let mayStop = false; // as of the latest update

  /**
   * @param {Update<"eggdrop">} update
   * @param {string} moves
   */
  const tilt = (update, moves) =>
    offered(update, "tilt") && act({ type: "tilt", moves }, { ahead: true });

  function advance() {
    timer = null;
    if (frames.length < 2) return;
    timer = setTimeout(() => {
      if (frames.length > 1) frames.shift();
      advance();
      redraw();
    }, FRAME_MS);
  }

  /**
   * @param {Update<"eggdrop">} update
   * @param {boolean} live
   */
  function animate({ events, view }, live) {
    for (const event of live && frames.length ? events : []) {
      if (event.type !== "tilted") continue;
      for (const move of event.moves) frames.push(...roll(frames.at(-1), move));
    }
    const goal = frameOf(view.board.rows);
    /** @param {Frame} frame */
    const summary = ({ rows, eggs }) =>
      `${rows} ${
        eggs
          .filter((egg) => !egg.gone)
          .map(({ x, y }) => [x, y])
          .sort()
      }`;
    if (!frames.length || summary(frames.at(-1)) !== summary(goal)) {
      [frames, generation] = [[goal], generation + 1];
    }
    frames = frames.slice(-MAX_BACKLOG);
    if (!timer) advance();
  }

  /** @param {Update<"eggdrop">} update */
  function tray(update) {
    const { rows, eggs } = frames[0];
    if (floor.rows !== rows) floor = { rows, drawn: floorOf(rows, h) };
    /** @param {PointerEvent} event */
    const onpointerup = ({ clientX, clientY }) => {
      const [x, y] = touch ? [clientX - touch.clientX, clientY - touch.clientY] : [0, 0];
      touch = null;
      if (Math.hypot(x, y) < SWIPE_PX) return;
      tilt(update, Math.abs(x) > Math.abs(y) ? "lr"[+(x > 0)] : "fb"[+(y > 0)]);
    };
    /** @param {PressEvent} event */
    const onpointerdown = (event) => {
      touch = event;
      event.currentTarget.setPointerCapture(event.pointerId);
    };
    return h(
      ".tray",
      { ...trayProps(update.view.board.rows), onpointerdown, onpointerup },
      floor.drawn,
      eggs.map((egg) => eggOf(egg, generation, h)),
    );
  }

  /** @param {Update<"eggdrop">} update */
  function figures({ view }) {
    const { board, level } = view;
    const racing = view.racers.length > 0 && view.phase === "playing";
    const shown = {
      Points: board.score,
      "Moves left": board.moves_left ?? "∞",
      Par: level.par,
      Best: level.best,
      Record: level.record?.score,
      Seconds: racing ? Math.ceil(secondsLeft()) : null,
    };
    return h(
      "dl.figures",
      Object.entries(shown).map(
        ([name, value]) => value != null && h("div", { key: name }, h("dt", name), h("dd", value)),
      ),
    );
  }

  /**
   * @param {Update<"eggdrop">} update
   * @param {Command} type
   */
  async function send({ view: { board } }, type) {
    const question = {
      title: "Stop here?",
      text: `You can still tilt. If you stop, your score is ${board.score}.`,
      action: "Stop",
      cancel: "Play on",
      isWanted: () => mayStop,
    };
    if (type !== "done" || board.ended || (await confirm(question))) await act({ type });
  }

  /** @param {Update<"eggdrop">} update */
  function controls(update) {
    /** @param {[string, typeof DIRECTIONS[string]]} entry */
    const arrow = ([move, direction]) =>
      h(
        "button.arrow",
        {
          class: { primary: hint?.type === "hinted" && hint.move === move },
          "aria-label": `Tilt ${direction.name}`,
          disabled: !offered(update, "tilt"),
          onclick: () => tilt(update, move),
        },
        direction.arrow,
      );
    /** @param {Command} type */
    const command = (type) =>
      h(
        "button",
        { disabled: !offered(update, type), onclick: () => send(update, type) },
        LABELS[type],
      );
    return h(
      ".controls",
      h(".pad", Object.entries(DIRECTIONS).map(arrow)),
      h(
        ".commands",
        !update.view.racers.length && [command("undo"), command("restart"), command("hint")],
        command("done"),
      ),
    );
  }

  /** @param {Update<"eggdrop">} update */
  function picker(update) {
    const { levels, next } = update.view;
    const disabled = !offered(update, "pick");
    /** @param {string} level */
    const pick = (level) => ({ disabled, onclick: () => act({ type: "pick", level }) });
    /** @param {Update<"eggdrop">["view"]["level"]} level */
    const level = ({ name, summary, par, record, best, solved }) =>
      h(
        "button.level",
        { ...pick(name), class: { solved } },
        h("strong", h("bdi", titleOf(name)), solved && h("small.mark", " ✓ Solved")),
        h("small", summary),
        h(
          "small",
          [par != null && `Par ${par}`, best != null && `Your best ${best}`]
            .filter(Boolean)
            .join(" · "),
        ),
        record && h("small", `Record ${record.score}, `, h("bdi", record.holder)),
      );
    if (!levels.length) return h("p.note", "No level has been picked yet.");
    const solved = levels.filter((each) => each.solved).length;
    return [
      next && !disabled &&
      h(".actions", h("button.primary.big", pick(next), "Play ", h("bdi", titleOf(next)))),
      solved > 0 && h("p.note", `You have solved ${solved} of ${levels.length} levels.`),
      h(".levels", levels.map(level)),
    ];
  }

  /** @param {Update<"eggdrop">} update */
  function standings({ view, table }) {
    /** @param {Update<"eggdrop">["view"]["racers"][number]} racer */
    const row = ({ seat, moves, score, left }) =>
      h(
        "tr",
        h("th", { scope: "row" }, h("bdi", table.players[seat].name), left && " (left)"),
        h("td", arrows(moves)),
        h("td", score),
      );
    const ranked = view.racers.toSorted((a, b) => +a.left - +b.left || b.score - a.score);
    return h("table", { "aria-label": "Scores" }, ranked.map(row));
  }

  /**
   * Picks the level that was asked for at the last table, as soon as this one allows it.
   * @param {Update<"eggdrop">} update
   */
  function goOnToNextLevel({ view, table, moves }) {
    if (!nextLevel || nextLevel.after === table.code || !moves.length) return;
    const { level } = nextLevel;
    nextLevel = null;
    if (view.level?.name !== level) act({ type: "pick", level }, { ahead: true });
  }

  /**
   * @param {Update<"eggdrop">} update
   * @param {number} seat
   */
  const racer = ({ view }, seat) => view.racers.find((each) => each.seat === seat);

  return {
    badge: (update, seat) => racer(update, seat)?.score,
    detail: (update, seat) => racer(update, seat)?.finished && "finished",

    verdict({ view, table, seat }) {
      const { winners } = table.result;
      if (view.racers.length) {
        return winners.length > 1 && winners.includes(seat) && "You tie for first place";
      }
      if (seat === null || !winners.length) return false;
      return view.is_new_best ? "A new personal best!" : view.level?.solved && "Solved!";
    },

    actions({ view, table }) {
      async function onclick() {
        nextLevel = { level: view.next, after: table.code };
        if (!(await playAgain())) nextLevel = null;
      }
      return view.next && !view.racers.length && h("button.primary", { onclick }, "Next level");
    },

    tell(event, { table, seat }) {
      if (event.type === "hinted" && event.move) {
        return `Hint: tilt ${DIRECTIONS[event.move].name}, for ${event.score} points in all.`;
      }
      if (event.type !== "tilted") return undefined;
      const who = event.seat === seat ? "You" : table.players[event.seat].name;
      const effects = [
        !event.moved && "nothing moved",
        event.nested && `${event.nested} nested`,
        event.fried && `${event.fried} fried`,
      ].filter(Boolean);
      const tilt = DIRECTIONS[event.moves]?.name ?? arrows(event.moves);
      return `${who} tilted ${tilt}${effects.length ? ": " : ""}${effects.join(", ")}.`;
    },

    updated(update, live) {
      for (const event of update.events) {
        if (event.type === "hinted" || event.type === "thinking") hint = event;
        if (["tilted", "undid", "hint_dropped"].includes(event.type)) hint = null;
        if (live && event.type === "tilted" && (event.fried || event.nested)) {
          cue(event.fried ? "miss" : "score");
        }
      }
      if (update.view.board) animate(update, live);
      mayStop = offered(update, "done");
      goOnToNextLevel(update);
    },

    key(update, key) {
      if (KEYS[key]) return Boolean(tilt(update, KEYS[key]));
      const type = COMMAND_KEYS[key];
      return offered(update, type) && Boolean(act({ type }));
    },

    prompt({ view, moves }) {
      if (!moves.length) return "";
      if (!view.board) return "Pick a level";
      if (view.board.ended) return "Undo, restart, or keep this score with Done";
      if (hint?.type === "thinking") return "Looking for a hint…";
      if (hint) {
        return hint.move
          ? `Tilt ${DIRECTIONS[hint.move].name}, for ${hint.score} points in all`
          : "No more points were found";
      }
      return "Swipe, or use the arrows";
    },

    draw(update) {
      const { view, table, seat } = update;
      if (!view.board) return h(".eggdrop", picker(update));
      return h(
        ".eggdrop",
        { "--racer-rows": Math.ceil(view.racers.length / 2) },
        view.racers[0]?.score != null && standings(update),
        h("h3", h("bdi", titleOf(view.level.name))),
        figures(update),
        tray(update),
        h("p.note.trail", { "aria-hidden": true }, arrows(view.board.moves)),
        seat !== null &&
          table.status !== "over" &&
          !racer(update, seat)?.finished &&
          controls(update),
      );
    },
  };
}
