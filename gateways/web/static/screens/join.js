// Where an invitation lands. It goes on to the room or the table that has the code.

import { navigate } from "../app.js";
import { h } from "../dom.js";
import { request } from "../socket.js";

/** @import { Screen } from "#types" */

let problem = "";

/** @type {Screen} */
export const join = {
  allowsAnonymous: true,

  async open(code) {
    problem = "";
    try {
      const found = await request("find", { code });
      navigate(`${found.kind}/${found.code}`, true);
    } catch (error) {
      if (["offline", "retry"].includes(error.code)) throw error;
      problem = error.message;
    }
  },

  draw: () =>
    problem && h(
      "section.lone.panel.stack",
      h("h1", "This invitation does not work"),
      h("p", { role: "alert" }, problem),
      h("a.button.primary", { href: "#/home" }, "Home"),
    ),
};
