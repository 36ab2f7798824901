// Where an invitation lands. It goes on to the room or the table that has the code.

import { navigate, redirectOnError } from "../app.js";
import { request } from "../socket.js";

/** @import { Screen } from "#types" */

/** @type {Screen} */
export const join = {
  allowsAnonymous: true,
  draw: () => null,
  open: (code) =>
    request("find", { code }).then(
      (found) => navigate(`${found.kind}/${found.code}`, true),
      redirectOnError,
    ),
};
