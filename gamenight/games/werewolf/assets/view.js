// Werewolf's browser view. The shared screen draws the same one, as a spectator.

/** @import { Child, CreateView, Update } from "#types" */

/** @typedef {Update<"werewolf">} Werewolf */

const ROLES = {
  wolf: {
    icon: "🐺",
    name: "a wolf",
    goal: "Each night, pick a victim with your pack. Don’t get found out.",
    task: "Pick a victim",
  },
  seer: {
    icon: "🔮",
    name: "the seer",
    goal: "Each night, learn whether one player is a wolf.",
    task: "Pick someone to look at",
  },
  doctor: {
    icon: "🩺",
    name: "the doctor",
    goal: "Each night, guard one player from the wolves.",
    task: "Pick someone to guard",
  },
  villager: {
    icon: "🌾",
    name: "a villager",
    goal: "Find the wolves, and vote them out.",
    task: "Note whom you suspect",
  },
};
const DEATHS = { wolves: "taken", vote: "voted out", left: "left" };
/** @type {Record<string, string>} */
const SKIES = { roles: "🌙", night: "🌙", dawn: "🌅", day: "☀️", dusk: "🌇" };
const CROWD = 10;

/**
 * @param {Werewolf} update
 * @param {number} seat
 */
const nameOf = ({ table }, seat) => table.players[seat].name;
/** @param {Werewolf} update */
const me = ({ view, seat }) => view.village[seat];
/** @param {Werewolf} update */
const ownChoice = ({ view, seat }) => view.choices.find((choice) => choice.seat === seat);
/**
 * @param {Werewolf} update
 * @param {number | null} target
 */
const moveAt = ({ moves }, target) =>
  moves.find((move) => "target" in move && move.target === target);
/**
 * @param {Werewolf} update
 * @param {number | null} target
 */
const choosersOf = (update, target) =>
  update.view.choices.filter((choice) => choice.target === target)
    .map((choice) => nameOf(update, choice.seat));

/** @type {CreateView<"werewolf">} */
export default function ({ h, act, cue, secondsLeft }) {
  /** @type {{ target: number, is_wolf: boolean } | null} */
  let vision = null; // what the seer learnt last night

  /** @param {Werewolf} update */
  function news(update) {
    const { phase, victim, village, wolves } = update.view;
    if (phase === "roles") {
      return `${wolves === 1 ? "A wolf hides" : `${wolves} wolves hide`} among you.`;
    }
    if (phase === "night") return "The village sleeps.";
    if (victim === null) {
      return phase === "dusk" ? "Everyone is spared." : "Nobody died last night.";
    }
    const fate = phase === "dusk" ? " is voted out, and was " : " was taken, and was ";
    return [h("bdi", nameOf(update, victim)), fate, `${ROLES[village[victim].role].name}.`];
  }

  /** @param {Werewolf} update */
  function sky(update) {
    const { phase, day } = update.view;
    const left = Math.ceil(secondsLeft());
    const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    return h(
      `.sky.${phase}`,
      h("span", { key: phase, "aria-hidden": true }, SKIES[phase]),
      h(
        "div",
        h("h2", phase === "roles" ? "Nightfall" : `${phase === "night" ? "Night" : "Day"} ${day}`),
        h("p", news(update)),
      ),
      !update.table.result && h("strong", { role: "timer", "aria-label": "Time left" }, clock),
    );
  }

  /** @param {Werewolf} update */
  function roleCard(update) {
    const { icon, name, goal } = ROLES[me(update).role];
    const pack = [...update.view.village.keys()]
      .filter((seat) => update.view.village[seat].is_wolf && seat !== update.seat)
      .map((seat) => nameOf(update, seat));
    return h(
      ".role-card",
      h("span", { "aria-hidden": true }, icon),
      h("h2", `You are ${name}`),
      h("p", goal),
      pack.length > 0 && h("p", "Your pack: ", h("strong", pack.join(", "))),
    );
  }

  /** @param {Werewolf} update */
  function reminder(update) {
    const { role, death } = me(update);
    const { icon, name } = ROLES[role];
    if (death) return h("p.reminder", "👻 You are dead. Only the dead hear your chat.");
    const more = vision
      ? [h("bdi", nameOf(update, vision.target)), vision.is_wolf ? " is a wolf!" : " is no wolf."]
      : role === "wolf" && update.view.phase === "night" && "Only wolves hear your chat now.";
    return h("p.reminder", `${icon} You are ${name}. `, h("strong", more));
  }

  /**
   * @param {Werewolf} update
   * @param {number} seat
   */
  function tile(update, seat) {
    const { view, table, waiting_on } = update;
    const { role, is_wolf, death } = view.village[seat];
    const player = table.players[seat];
    const move = moveAt(update, seat);
    const choosers = choosersOf(update, seat);
    const isChosen = ownChoice(update)?.target === seat;
    const known = role ?? (is_wolf === null ? "" : is_wolf ? "wolf" : "no wolf");
    const notes = [
      seat === update.seat && "you",
      known,
      death ? DEATHS[death] : !player.online && !table.result && "offline",
      view.phase === "day" && waiting_on.includes(seat) && !known && "deciding…",
    ];
    const face = death && !table.result ? "🪦" : ROLES[is_wolf ? "wolf" : role]?.icon;
    return h(
      "li",
      { key: seat },
      h(
        update.moves.length > 0 && view.phase !== "roles" ? "button.tile" : ".tile",
        {
          class: { dead: death, chosen: isChosen, wolf: is_wolf, open: move },
          "aria-disabled": update.moves.length > 0 && view.phase !== "roles" ? !move : null,
          title: choosers.join(", ") || null,
          onclick: move && !isChosen && (() => act(move)),
        },
        h("span.face", { "aria-hidden": true }, face || player.emoji || (player.bot ? "🤖" : "🙂")),
        h(
          "span.about",
          h("bdi", player.name),
          h(
            "small",
            choosers.length ? `← ${choosers.join(", ")}` : notes.filter(Boolean).join(" · "),
          ),
        ),
        choosers.length > 0 && h("strong", { key: choosers.length }, choosers.length),
      ),
    );
  }

  /** @param {Werewolf} update */
  function village(update) {
    const seats = [...update.view.village.keys()];
    return h(
      "ul.village",
      {
        "aria-label": "Players",
        class: { crowd: seats.length > CROWD },
        "data-columns": seats.length > CROWD ? 3 : 2,
      },
      seats.map((seat) => tile(update, seat)),
    );
  }

  /** @param {Werewolf} update */
  function spare(update) {
    const [move, choosers] = [moveAt(update, null), choosersOf(update, null)];
    const isChosen = ownChoice(update)?.target === null;
    return [
      move && h(
        "button.spare",
        { "aria-pressed": isChosen, onclick: () => isChosen || act(move) },
        "Spare everyone",
      ),
      choosers.length > 0 && h("p.note", `For sparing everyone: ${choosers.join(", ")}`),
    ];
  }

  /**
   * @param {Werewolf} update
   * @param {string} label
   */
  const next = ({ seat, table, view }, label) =>
    seat !== null && seat === table.host &&
    h("button", { onclick: () => act({ type: "next", phase: view.phase }) }, label);

  /**
   * @param {Werewolf} update
   * @param {Werewolf["view"]["history"][number]} round
   * @param {number} index
   */
  function chapter(update, { picks, attacked, killed, voted_out }, index) {
    const { village } = update.view;
    /** @param {number} seat */
    const name = (seat) => h("bdi", nameOf(update, seat));
    /** @param {keyof ROLES} role */
    const by = (role) => picks.filter(({ seat }) => village[seat].role === role);
    const right = by("villager").filter(({ target }) => village[target].is_wolf)
      .map(({ seat }) => nameOf(update, seat));
    return h(
      "li",
      h("h3", `Night ${index + 1}`),
      h("p", killed === null ? "🐺 failed to take " : "🐺 took ", name(attacked)),
      by("doctor").map(({ target }) => h("p", "🩺 guarded ", name(target))),
      by("seer").map(({ target }) => h("p", "🔮 looked at ", name(target))),
      right.length > 0 && h("p", `🌾 ${right.join(", ")} suspected a wolf`),
      voted_out != null && h("p", "☀️ ", name(voted_out), " was voted out"),
    );
  }

  /**
   * @param {Werewolf} update
   * @returns {Child}
   */
  function body(update) {
    const { view, moves } = update;
    if (view.phase === "over") {
      const story = view.history.map((round, index) => chapter(update, round, index));
      return [village(update), h("ol.story", { "aria-label": "The nights" }, story)];
    }
    if (view.phase === "roles") {
      return [
        sky(update),
        me(update) && roleCard(update),
        h(
          "p.how",
          "Each night the wolves take someone. Each day all talk, and vote someone out. ",
          "The wolves win if they become as many as the rest.",
        ),
        moves.length > 0
          ? h("button.primary.big", { onclick: () => act(moves[0]) }, "I’m ready")
          : next(update, "Start without them"),
        village(update),
      ];
    }
    return [
      sky(update),
      me(update) && reminder(update),
      village(update),
      view.phase !== "night" && spare(update),
      (view.phase === "dawn" || view.phase === "dusk") && next(update, "Next"),
    ];
  }

  return {
    showsPlayers: true,
    draw: (update) => h(`.werewolf.at-${update.view.phase}`, body(update)),
    hides: (event) => event.type === "picked",

    updated({ events, seat }, live) {
      for (const event of events) {
        if (event.type === "saw") vision = event;
        if (event.type === "night_fell") vision = null;
        if (live && event.type === "died" && event.seat === seat) cue("miss");
      }
    },

    verdict({ view, table }) {
      const winner = view.phase === "over" && view.village[table.result.winners[0]];
      return winner && (winner.is_wolf ? "The wolves win!" : "The village wins!");
    },

    prompt(update) {
      const { view: { phase }, moves } = update;
      if (phase === "roles") return me(update) ? "Keep your role secret" : "Read your roles";
      if (phase === "dawn") return "The sun rises";
      if (phase === "dusk") return "The village has spoken";
      if (ownChoice(update)) return "You can change your mind until all have chosen";
      if (phase === "day") return "Talk, and vote someone out";
      return moves.length ? ROLES[me(update).role].task : "Everyone picks someone, in secret";
    },
  };
}
