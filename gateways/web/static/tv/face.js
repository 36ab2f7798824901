// An avatar for anyone at a table. From a sofa, a seat with none would look empty.

import { avatar } from "../components/avatar.js";

/** @import { Player } from "#types" */

/** @param {Partial<Player>} who */
export const face = (who) => avatar(who.emoji ? who : { emoji: who.bot ? "🤖" : "🙂" });
