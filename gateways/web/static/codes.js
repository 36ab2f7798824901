// Works out where a link or a code leads, whatever kind it is.

import { enterClub } from "./clubs.js";
import { request, RequestError } from "./socket.js";

const SHORT_CHARS = 8; // of a room's or a table's code
const SECRET_CHARS = 12; // of a rejoin code, a club's code or a device's code
const RECOVERY_CHARS = 20;

const NOT_A_CODE = "That is not a link or a code. A room’s code has 8 letters and digits.";
const UNKNOWN = "No seat, club or device has that code. It may be mistyped, or out of date.";

/**
 * Takes the code out of an invitation or a shared screen's address, and tidies a typed one.
 * @param {string} text
 */
export function codeIn(text) {
  const linked = /(?:[?&]join=|\/tv\/|#\/(?:room|table|watch|join)\/)([\w-]+)/.exec(text)?.[1];
  return (linked ?? text).replace(/[\s-]/g, "").toUpperCase();
}

/**
 * The path of the screen that a link or a code leads to. Rejects with a `RequestError`.
 * @param {string} text It may be a whole message, with a link in it.
 */
export async function pathFor(text) {
  const linked = /\/#\/(\w+(?:\/[\w-]+)*)/.exec(text)?.[1];
  if (linked) return linked;
  const code = codeIn(text);
  if (code.length === SHORT_CHARS) return `${(await request("find", { code })).kind}/${code}`;
  if (!/^\w+$/.test(code) || ![SECRET_CHARS, RECOVERY_CHARS].includes(code.length)) {
    throw new RequestError({ code: "invalid", message: NOT_A_CODE });
  }
  // Secret codes all look alike, and only the server can tell them apart.
  if (await isKnown(request("code_owner", { code }))) return `link/${code}`;
  if (await isKnown(enterClub(code))) return "club";
  if (await isKnown(request("resume", { token: code }))) return location.hash.slice(2);
  throw new RequestError({ code: "not_found", message: UNKNOWN });
}

/** @param {Promise<unknown>} attempt */
const isKnown = (attempt) =>
  attempt.then(() => true, (error) => {
    if (["not_found", "invalid"].includes(error.code)) return false;
    throw error;
  });
