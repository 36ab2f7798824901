// A player's colour and emoji, which tell namesakes apart.

import { h } from "../dom.js";

/**
 * Nothing for a bot, or for someone who is only a name.
 * @param {{ colour?: string, emoji?: string }} who
 */
export const avatar = ({ colour, emoji }) =>
  emoji ? h("span.avatar", { "data-colour": colour, "aria-hidden": "true" }, emoji) : null;
