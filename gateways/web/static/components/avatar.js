// A player's colour and emoji, which tell namesakes apart.

import { h } from "../dom.js";

/** @import { Profile } from "#types" */

/**
 * Nothing for a bot, or for someone who is only a name.
 * @param {{ colour?: string, emoji?: string }} who
 */
export const avatar = ({ colour, emoji }) =>
  emoji ? h("span.avatar", { "data-colour": colour, "aria-hidden": "true" }, emoji) : null;

/**
 * A player's avatar and name, as a link to their profile.
 * @param {Profile} who
 */
export const playerLink = (who) =>
  h("a.player-link", { href: `#/player/${who.id}` }, avatar(who), h("bdi", who.name));
