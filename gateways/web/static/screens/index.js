// Every screen, by the first part of its address: `#/NAME/ARGUMENT`.
//
//   draw(argument)   describes it
//   open(argument)   fetches what it needs; called again after a reconnection
//   close()          is called before the next `open`, of this screen or another
//   title(argument)  goes in the tab
//   key(key, isRepeat) returns whether it has used a key press
//   link()           its name in the top bar, if it belongs there
//   allowsAnonymous  it can be seen without giving a name
//   atTable          the tab stays at the table whose code is the argument

import { club } from "./club.js";
import { game } from "./game.js";
import { history } from "./history.js";
import { home } from "./home.js";
import { queue } from "./queue.js";
import { replay } from "./replay.js";
import { standings } from "./standings.js";
import { seat, table, watch } from "./table.js";

export const SCREENS = { home, game, queue, table, watch, seat, history, replay, standings, club };
