// Makes a whole update of a message that has only the change in a game's stream.

/** @import { MessageOf, Update } from "#types" */

/**
 * @param {MessageOf<"update" | "streamed">} message
 * @param {Update | null} last
 * @returns {Update}
 */
export function wholeUpdate(message, last) {
  const { kept, added } = message.stream ?? {};
  const stream = added ? [...(last?.stream ?? []).slice(0, kept), ...added] : undefined;
  if (message.type === "update") return /** @type {Update} */ ({ ...message, stream });
  const { seq, time_left_s, timers } = message;
  const text = { ...last.text, events: /** @type {string[]} */ ([]) };
  return { ...last, seq, time_left_s, timers, stream, events: [], text };
}
