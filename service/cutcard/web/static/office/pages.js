/** The office's pages, by the first part of their address, in the order of the menu. */

import { OPENS_PLAYERS } from "./browsing.js";
import { playersPage } from "./player.js";
import { promotionsPage } from "./promotions.js";
import { racePage } from "./promotions-races.js";
import { reportsPage } from "./reports.js";
import { roundPage } from "./round.js";
import { todayPage } from "./today.js";
import { withdrawalsPage } from "./withdrawals.js";

/** @import { Visit } from "./router.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {string[]} [scopes] any one of them opens it; without them, any key does
 * @property {string} [under] for a page that is not in the menu, the one to mark there
 * @property {(visit: Visit) => Promise<import("../ui/dom.js").Child[]>} build
 */

/** @type {Map<string, Page>} */
export const PAGES = new Map([
  ["today", { title: "Today", build: todayPage }],
  ["players", { title: "Players", scopes: OPENS_PLAYERS, build: playersPage }],
  ["rounds", { title: "Round", scopes: ["support"], under: "players", build: roundPage }],
  ["withdrawals", { title: "Withdrawals", scopes: ["cashier", "support", "admin"], build: withdrawalsPage }],
  ["promotions", { title: "Promotions", scopes: ["promotions"], build: promotionsPage }],
  ["races", { title: "Race", scopes: ["promotions"], under: "promotions", build: racePage }],
  ["reports", { title: "Reports", scopes: ["reports", "cashier", "support", "admin"], build: reportsPage }],
]);
