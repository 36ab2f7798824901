// Every screen, by the name in its URL: `#/NAME/ARGUMENT`.

import { club } from "./club.js";
import { edit } from "./edit.js";
import { game } from "./game.js";
import { history } from "./history.js";
import { home } from "./home.js";
import { join } from "./join.js";
import { library } from "./library.js";
import { link } from "./link.js";
import { me } from "./me.js";
import { organise } from "./organise.js";
import { pick } from "./pick.js";
import { player } from "./player.js";
import { queue } from "./queue.js";
import { replay } from "./replay.js";
import { roomScreen } from "./room.js";
import { standings } from "./standings.js";
import { seat, table, watch } from "./table.js";
import { tournamentScreen } from "./tournament.js";

/** @import { Screen } from "#types" */

/** @type {Record<string, Screen>} */
export const SCREENS = {
  home,
  join,
  room: roomScreen,
  pick,
  organise,
  tournament: tournamentScreen,
  game,
  queue,
  table,
  watch,
  seat,
  history,
  replay,
  standings,
  club,
  me,
  link,
  player,
  library,
  edit,
};
