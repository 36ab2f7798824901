// The standings screen, which ranks the players of each game.

import { app, confirm, navigate, redraw, showDialog, toast, tryRequest } from "../app.js";
import { isClubAdmin } from "../clubs.js";
import { h } from "../dom.js";
import { formatDay, isolate } from "../format.js";
import { iconOf } from "../games.js";
import { avatar, playerLink } from "../components/avatar.js";
import { heading, PagedList } from "../components/records.js";
import { request } from "../socket.js";

/** @import { FieldEvent, Game, Profile, Reply, Screen, Standing } from "#types" */

const SHOWN_OF_EACH = 10;
const SHOWN_OF_ONE = 50;
const COLUMNS = ["Player", "Played", "Won", "Points", "Rating"];

/** @type {{ game: Game, list: PagedList<Standing> }[] | null} */
let lists = null;
/** @type {Reply<"members"> | null} */
let club = null;
let season = 0; // the present one
let chosenGame = "";

/**
 * @param {string} name
 * @param {Profile} member
 */
async function give(name, member) {
  const isSure = await confirm({
    title: `Give these results to ${isolate(member.name)}?`,
    text: `All that was played as “${isolate(name)}” in this club becomes theirs, for good.`,
    action: "Give them",
  });
  if (isSure && await tryRequest("give_standings", { name, player: member.id })) await reload();
}

/** @param {string} name */
function askWhose(name) {
  const choice = (/** @type {{ player: Profile }} */ { player }) =>
    h("button", { onclick: () => give(name, player) }, avatar(player), " ", h("bdi", player.name));
  showDialog(`Who played as ${isolate(name)}?`, () => club.members.map(choice));
}

/** @param {Standing} standing */
function who({ name, bot, player, colour, emoji }) {
  if (player) return playerLink({ id: player, name, colour, emoji });
  if (bot) return [h("bdi", name.replace(/-bot$/, "")), h("small.chip", "bot")];
  const claim = { "aria-label": `Unverified: say who ${name} is`, onclick: () => askWhose(name) };
  return h(
    ".unverified",
    h("bdi", name),
    isClubAdmin() ? h("button.small", claim, "unverified") : h("small.chip", "unverified"),
  );
}

/**
 * @param {Standing} standing
 * @param {number} index
 */
function row(standing, index) {
  const { player, played, won, points, rating } = standing;
  return h(
    "tr",
    { class: { me: player && player === app.me?.id } },
    h("th", { scope: "row" }, h(".who", h("span.place", index + 1), who(standing))),
    [played, won, points, rating?.toFixed(1) ?? "–"].map((number) => h("td", number)),
  );
}

/**
 * @param {Game} game
 * @param {number} wanted
 */
async function load(game, wanted) {
  /** @param {number} skip */
  const fetchPage = (skip) => request("standings", { game: game.name, skip, season });
  const list = new PagedList(fetchPage, ({ bot, name, player }) => player ?? `${bot} ${name}`);
  return { game, list: await list.show(wanted) };
}

async function loadAll() {
  const loading = chosenGame
    ? [load(app.games.get(chosenGame), SHOWN_OF_ONE)]
    : [...app.games.values()].map((each) => load(each, SHOWN_OF_EACH));
  lists = (await Promise.all(loading)).filter(({ list }) => list.shown.length);
}

const reload = () => loadAll().then(redraw, ({ message }) => toast(message));

function seasonChoice() {
  /** @param {typeof club.past_seasons[number]} past */
  const option = ({ number, ended_at }) =>
    h("option", { value: number }, `Season ${number}, until ${formatDay(ended_at)}`);
  /** @param {FieldEvent} event */
  function onchange({ target }) {
    season = Number(target.value);
    reload();
  }
  return club?.past_seasons.length > 0 && h(
    "select",
    { "aria-label": "Season", value: season, onchange },
    h("option", { value: 0 }, "This season"),
    club.past_seasons.map(option),
  );
}

/** @param {typeof lists[number]} ranking */
function ranking({ game, list }) {
  return h(
    "section.panel.stack",
    { key: game.name, "aria-label": game.title },
    h(".title", h("span.icon", { "aria-hidden": true }, iconOf(game)), h("h2", game.title)),
    h(
      "table.ranking",
      h(
        "thead",
        h(
          "tr",
          COLUMNS.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h("tbody", list.shown.map(row)),
    ),
    list.moreButton(),
  );
}

/** @type {Screen} */
export const standings = {
  link: () => "Standings",
  allowsAnonymous: true,
  title: () => "Standings",
  close: () => (lists = null),

  async open(game) {
    if (game && !app.games.has(game)) return navigate("standings", true);
    chosenGame = game;
    club = app.club && await request("members");
    if (!club?.past_seasons.some(({ number }) => number === season)) season = 0;
    await loadAll();
  },

  draw: (game) =>
    h(
      ".records.stack",
      heading("Standings", "standings", game),
      seasonChoice(),
      lists?.length
        ? [
          h(".rankings", lists.map(ranking)),
          h(
            "p.note",
            "A rating starts at 0. It grows with wins, the more so over strong opponents, and as the server grows surer of it. Playing alone changes none.",
          ),
          h("p.note", "An unverified row is a typed name, which anyone could have used."),
        ]
        : h("p.panel.note", lists ? "No games have been counted yet." : "Loading…"),
    ),
};
