// A club's list of members, and its admins' tools.

import { app, closeDialog, confirm, showDialog, toast, tryRequest } from "../app.js";
import { isClubAdmin } from "../clubs.js";
import { h } from "../dom.js";
import { isolate, pluralize } from "../format.js";
import { playerLink } from "./avatar.js";

/** @import { FormEvent, Profile, Reply } from "#types" */
/** @typedef {Reply<"members">} Details */

/** @param {string} [why] */
async function replaceInvitation(why = "") {
  const isSure = await confirm({
    title: "Replace the invitation?",
    text: `${why} The old link and code will admit nobody. Members stay in.`,
    action: "Replace it",
    cancel: "Keep it",
  });
  if (isSure && await tryRequest("replace_invitation")) toast("The club has a new link and code.");
}

/**
 * @param {Profile} player
 * @param {boolean} ban
 */
async function remove({ id, name }, ban) {
  const verb = ban ? "Ban" : "Remove";
  const isSure = await confirm({
    title: `${verb} ${isolate(name)}?`,
    text: ban
      ? "They leave the standings, and cannot join again until you lift the ban."
      : "They leave the standings, and can join again with the club’s link.",
    action: verb,
  });
  if (!isSure || !(await tryRequest("remove_member", { player: id, ban }))) return;
  if (ban) await replaceInvitation(`${isolate(name)} could still use the link under a new name.`);
}

/** @param {Details["members"][number]} member */
function manage({ player, admin }) {
  async function toggleAdmin() {
    if (await tryRequest("set_admin", { player: player.id, admin: !admin })) closeDialog();
  }
  showDialog(player.name, () => [
    h("button", { onclick: toggleAdmin }, admin ? "Make a plain member" : "Make an admin"),
    h("button", { onclick: () => remove(player, false) }, "Remove from the club"),
    h("button", { onclick: () => remove(player, true) }, "Ban from the club"),
  ]);
}

/** @param {Details["members"][number]} member */
function memberRow(member) {
  const { player, admin } = member;
  return h(
    "li",
    { key: player.id },
    h(".what", playerLink(player)),
    admin && h("span.chip", "admin"),
    isClubAdmin() && player.id !== app.me.id &&
      h(
        "button.small",
        { "aria-label": `Manage ${player.name}`, onclick: () => manage(member) },
        "Manage",
      ),
  );
}

/** @param {Profile} player */
const bannedRow = (player) =>
  h(
    "li",
    { key: player.id },
    h(".what", playerLink(player)),
    h("span.chip", "banned"),
    h("button.small", {
      "aria-label": `Lift the ban on ${player.name}`,
      onclick: () => tryRequest("remove_member", { player: player.id }),
    }, "Lift"),
  );

/** @param {Details} details */
export const members = (details) =>
  details.members.length > 0 && h(
    "section.panel",
    { key: "members", "aria-label": "Members" },
    h("h2", pluralize(details.members.length, "member")),
    h("ul.rows", details.members.map(memberRow), details.banned.map(bannedRow)),
  );

/** @param {FormEvent} event */
async function rename(event) {
  event.preventDefault();
  await tryRequest("rename_club", { name: event.target.elements.club.value });
}

async function startSeason() {
  const isSure = await confirm({
    title: "Start a new season?",
    text: "The standings start from nothing. This season’s stay readable.",
    action: "Start it",
  });
  if (isSure && await tryRequest("start_season")) toast("A new season has begun.");
}

export const adminTools = () =>
  isClubAdmin() && h(
    "section.panel.stack",
    { key: "admin" },
    h("h2", "Run the club"),
    h(
      "form.inline",
      { onsubmit: rename },
      h("input", {
        name: "club",
        "aria-label": "The club’s name",
        value: app.club.name,
        required: true,
      }),
      h("button", "Rename"),
    ),
    h(
      ".actions",
      h("button", { onclick: startSeason }, "Start a new season"),
      h("button", { onclick: () => replaceInvitation() }, "Replace the invitation"),
    ),
    h(
      "p.note",
      "Strike out a result in History. Give a name’s old results to a member in Standings.",
    ),
  );
