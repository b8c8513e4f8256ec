/** The office's pages, by the first part of their address, in the order of the menu. */

import { reportsPage } from "./reports.js";
import { todayPage } from "./today.js";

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
  ["reports", { title: "Reports", scopes: ["reports", "cashier", "support", "admin"], build: reportsPage }],
]);
