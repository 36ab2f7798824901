// Rummy 500's browser view.

/** @import { Action, ActionOf, CreateView, EventOf, Player, Props, Update } from "#types" */

const RANKS = "A23456789TJQK";
/** @type {Record<string, string[]>} */
const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], c: ["♣", "clubs"], d: ["♦", "diamonds"] };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const MAX_CALLS_SHOWN = 3;
const TYPED_CARD = /\b(10|[2-9AJQK])([shcd])\b/g;

let hiddenScores = ""; // the table and deal whose scores were put away; it outlasts a reconnection

/** @param {string} card */
const rank = (card) => card[0].replace("T", "10");
/** @param {string} card */
const suit = (card) => `${SUITS[card[1]][0]}\ufe0e`; // as a letter, never as an emoji
/** @param {string[]} cards */
const short = (cards) => cards.map((card) => rank(card) + suit(card)).join(" ");
/** @param {string} card */
const spoken = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]][1]}`;
/** @param {number} number */
const count = (number) => `${number} card${number === 1 ? "" : "s"}`;
/**
 * The moves of one type that the player is offered.
 * @template {Action<"rummy">["type"]} T
 * @param {Update<"rummy">} update
 * @param {T} type
 */
const offered = (
  { moves },
  type,
) => /** @type {ActionOf<"rummy", T>[]} */ (moves.filter((move) => move.type === type));

export const controls =
  "Tap the stock to draw, or the deepest card that you want from the pile and then Take. " +
  "Choose cards in your hand, then Meld, Discard, or tap a meld to lay them off on it. " +
  "A gold bar marks what you can use now.";

/** @type {CreateView<"rummy">} */
export default function ({ h, act, redraw }) {
  /** @type {Set<string>} */
  const chosen = new Set(); // in the hand
  let depth = 0; // cards chosen from the top of the pile
  let pileSeen = "";
  let byRank = false;
  /** @type {EventOf<"rummy", "deal_ended"> | null} */
  let lastDeal = null; // its scores, until they are put away

  /** @param {() => unknown} mutate */
  const withRedraw = (mutate) => () => {
    mutate();
    redraw();
  };
  /** @param {string[]} cards */
  const isChosen = (cards) => cards.length === chosen.size && cards.every((c) => chosen.has(c));
  /** @param {Update<"rummy">} update */
  const chosenPlays = (update) => offered(update, "play").filter((move) => isChosen(move.cards));

  /**
   * @param {string} tag
   * @param {string} card
   * @param {Props} props
   */
  function face(tag, card, props = {}) {
    return h(
      `${tag}.card`,
      {
        key: card,
        "aria-label": spoken(card),
        ...props,
        class: { red: "hd".includes(card[1]), ...props.class },
      },
      // The face is a picture, which the label describes.
      h("span.index", { "data-shows": `${rank(card)}\n${suit(card)}` }),
      h("span.pip", { "data-shows": suit(card) }),
    );
  }

  /**
   * @param {Update<"rummy">} update
   * @param {string[]} cards
   * @param {number} index
   */
  function meld(update, cards, index) {
    const move = chosenPlays(update).find((play) => play.meld === index);
    /** @param {string} card */
    const layer = (card) => update.view.plays.find((play) => play.cards.includes(card))?.seat;
    return h(
      "button.meld",
      {
        class: { fits: move },
        "aria-label": `${move ? "Lay off on" : "Meld:"} ${cards.map(spoken).join(", ")}`,
        "aria-disabled": !chosen.size,
        onclick: () => chosen.size && act({ type: "play", cards: [...chosen], meld: index }),
      },
      cards.map((card) => face("span", card, { "--owner": `var(--seat-${layer(card)})` })),
    );
  }

  /** @param {Update<"rummy">} update */
  function stockAndPile(update) {
    const { pile, stock } = update.view;
    const [draw] = offered(update, "draw");
    const takes = offered(update, "take").map((move) => move.count);
    /**
     * @param {string} card
     * @param {number} index
     */
    const inPile = (card, index) => {
      const deep = pile.length - index;
      return face("button", card, {
        class: { chosen: deep <= depth, usable: takes.includes(deep) },
        "aria-pressed": deep <= depth,
        "aria-disabled": !draw,
        onclick: draw && withRedraw(() => (depth = depth === deep ? 0 : deep)),
      });
    };
    return h(
      ".middle",
      h(
        "div",
        h("h3", "Stock"),
        h(
          "button.card.stock",
          {
            class: { usable: draw },
            "aria-label": `Stock, ${count(stock)}`,
            "aria-disabled": !draw,
            onclick: () => draw && act(draw),
          },
          stock,
        ),
      ),
      h(
        ".pile",
        h("h3", pile.length ? "Pile" : "The pile is empty"),
        h(
          ".fan",
          { role: "group", "aria-label": "Pile", "data-columns": 1, "--count": pile.length || 1 },
          pile.map(inPile),
        ),
      ),
    );
  }

  /** @param {Update<"rummy">} update */
  function hand(update) {
    const { hand: cards, drawn, debt } = update.view;
    const playable = offered(update, "play").flatMap((move) => move.cards);
    /** @type {(a: string, b: string) => number} */
    const order = (a, b) => (byRank ? RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]) : 0);
    /** @param {string} card */
    const inHand = (card) =>
      face("button", card, {
        class: {
          chosen: chosen.has(card),
          usable: playable.includes(card),
          fresh: card === drawn || card === debt,
        },
        "aria-pressed": chosen.has(card),
        onclick: withRedraw(() => chosen.delete(card) || chosen.add(card)),
      });
    return h(
      ".hand",
      { role: "group", "aria-label": "Your hand", "data-columns": 1 },
      [...cards].sort(order).map(inHand),
    );
  }

  function sortButton() {
    const by = `by ${byRank ? "suit" : "rank"}`;
    const onclick = withRedraw(() => (byRank = !byRank));
    return h("button.sort.two-lines", { onclick }, "Sort ", h("small", by));
  }

  // A doubtful move is sent all the same: the server's refusal says what is wrong with it.
  /** @param {Update<"rummy">} update */
  function buttons(update) {
    const { view } = update;
    /**
     * @param {string} key
     * @param {string} label
     * @param {unknown} enabled
     * @param {unknown} primary
     * @param {Action<"rummy">} action
     */
    const button = (key, label, enabled, primary, action) =>
      h(
        "button",
        { key, class: { primary }, disabled: !enabled, onclick: () => act(action) },
        label,
      );
    if (offered(update, "draw").length) {
      return [
        button("first", "Draw", true, !depth, { type: "draw" }),
        button("second", depth ? `Take ${count(depth)}` : "Take", depth, depth, {
          type: "take",
          count: depth,
        }),
      ];
    }
    const mine = update.seat === view.turn && !view.over;
    const cards = [...chosen];
    const plays = chosenPlays(update);
    const single = mine && cards.length === 1;
    const layOff = cards.length &&
      (plays.length ? plays.every((play) => play.meld != null) : cards.length < 3);
    return [
      button("play", layOff ? "Lay off" : "Meld", mine && cards.length, plays.length, {
        type: "play",
        cards,
      }),
      button("discard", "Discard", single, single && !plays.length, {
        type: "discard",
        card: cards[0],
      }),
    ];
  }

  /** @param {Update<"rummy">} update */
  function calls(update) {
    const longest = offered(update, "call_rummy").sort((a, b) => b.cards.length - a.cards.length);
    return longest.slice(0, MAX_CALLS_SHOWN).map((move) => {
      const onto = move.meld == null ? "" : ` on ${short(update.view.melds[move.meld])}`;
      const what = h("small", short(move.cards), onto);
      return h("button.call.two-lines", { onclick: () => act(move) }, "Rummy! ", what);
    });
  }

  /** @param {Update<"rummy">} update */
  function scores({ table }) {
    const { deal, ending, out, played, held, totals } = lastDeal;
    const id = `${table.code} ${deal}`;
    if (hiddenScores === id) return null;
    const why = out === null
      ? (ending === "stock" ? "the stock ran out" : "one player is left")
      : [h("bdi", table.players[out].name), " went out"];
    /**
     * @param {Player} player
     * @param {number} seat
     */
    const row = (player, seat) =>
      h(
        "tr",
        h("th", { scope: "row" }, h("bdi", player.name)),
        [played[seat], -held[seat], totals[seat]].map((n) => h("td", n)),
      );
    return h(
      "section.scores",
      { "aria-label": "Scores" },
      h(
        ".caption",
        h("strong", `Deal ${deal} is over: `, why),
        !lastDeal.game_over &&
          h("button.small", { onclick: withRedraw(() => (hiddenScores = id)) }, "Hide"),
      ),
      h(
        "table",
        h(
          "tr",
          ["Player", "Played", "Held", "Total"].map((title) => h("th", { scope: "col" }, title)),
        ),
        table.players.map(row),
      ),
    );
  }

  return {
    badge: ({ view }, seat) => view.totals[seat] + (view.over ? 0 : view.played[seat]),
    detail: ({ view }, seat) => !view.over && count(view.hand_sizes[seat]),

    reword: (refusal) =>
      refusal.startsWith("It is not your turn") // which names a player, and no card
        ? refusal
        : refusal.replace(TYPED_CARD, (_, rank, letter) => rank + suit(` ${letter}`)),

    updated(update) {
      const { view } = update;
      for (const card of chosen) if (!view.hand.includes(card)) chosen.delete(card);
      if (pileSeen !== String(view.pile) || !offered(update, "draw").length) depth = 0;
      pileSeen = String(view.pile);
      for (const event of update.events) {
        if (event.type === "deal_ended") lastDeal = event;
        if (event.type === "deal_started") chosen.clear();
        if (event.type === "discarded" && [event.seat, null].includes(update.seat)) lastDeal = null;
      }
    },

    prompt({ view, seat }) {
      if (seat !== view.turn) return "";
      if (view.phase === "TURN_START") return "Draw, or pick a card in the pile";
      return view.debt
        ? `Play the ${short([view.debt])} that you took`
        : "Meld if you like, then discard";
    },

    draw(update) {
      const { view } = update;
      const playing = update.seat !== null && !view.over;
      return h(
        ".rummy",
        lastDeal && scores(update),
        h(
          ".felt",
          // The calls have a row of their own, so that they cover nothing and move nothing.
          h(
            ".caption.heading",
            offered(update, "call_rummy").length ? calls(update) : [
              h("h3", "Melds"),
              h("span", `Deal ${view.deal} · playing to ${view.options.target}`),
            ],
          ),
          h(
            ".melds",
            view.melds.map((cards, index) => meld(update, cards, index)),
            !view.melds.length && h("p", "Three of a rank, or a run in one suit."),
          ),
          stockAndPile(update),
        ),
        (playing || view.hand.length > 0) &&
          h(".own", hand(update), playing && h(".actions", sortButton(), buttons(update))),
      );
    },
  };
}
