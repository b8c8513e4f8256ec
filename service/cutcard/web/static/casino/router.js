/** Shows the page that the address's fragment names. */

import { BRAND } from "../ui/brand.js";
import { element } from "../ui/dom.js";
import { accountPage } from "./pages/account.js";
import { depositPage } from "./pages/deposit.js";
import { giveawayPage } from "./pages/giveaway.js";
import { historyPage } from "./pages/history.js";
import { limitsPage } from "./pages/limits.js";
import { lobbyPage } from "./pages/lobby.js";
import { phrasePage } from "./pages/own-phrase.js";
import { racePage } from "./pages/race.js";
import { referralsPage } from "./pages/referrals.js";
import { signInPage } from "./pages/sign-in.js";
import { invitationPage, signUpPage } from "./pages/sign-up.js";
import { walletPage } from "./pages/wallet.js";
import { tablePage } from "./table/page.js";
import { explain } from "./widgets.js";
import { tableName } from "./words.js";

/** @import { Table } from "../play/types.js" */
/** @import { House, Player } from "./house.js" */

/**
 * `signal` ends with the visit. A table's page also has `table`, and an `exit` that may take its time.
 * @typedef {{house: House, player: Player, signal: AbortSignal}} Visit
 * @typedef {{node: HTMLElement, table?: Table, exit?: () => void}} Shown
 */

/** A signed-in player's pages. @type {Map<string, [title: string, build: (visit: Visit) => Promise<Node[]>]>} */
export const PAGES = new Map([
  ["history", ["History", historyPage]],
  ["wallet", ["Balances", walletPage]],
  ["deposit", ["Deposit", depositPage]],
  ["limits", ["Limits", limitsPage]],
  ["race", ["Bet Race", racePage]],
  ["giveaway", ["Giveaway", giveawayPage]],
  ["referrals", ["Referrals", referralsPage]],
  ["account", ["Account", accountPage]],
]);

/** Tells of `shown`. */
export class Router extends EventTarget {
  #house;
  #outlet;
  #visit = new AbortController();
  /** @type {Shown | null} */
  shown = null;

  /** @param {House} house @param {HTMLElement} outlet */
  constructor(house, outlet) {
    super();
    this.#house = house;
    this.#outlet = outlet;
    addEventListener("hashchange", () => this.show());
    house.addEventListener("player", () => this.show());
  }

  async show() {
    this.#visit.abort();
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    // What is left of the last page must not take a click while the next one loads.
    this.#outlet.inert = true;
    const [title, shown] = await this.#build(signal).catch((error) =>
      sheet("Not available", signal.aborted ? [] : [element("p", { class: "panel bad" }, explain(error))]),
    );
    if (signal.aborted) return;
    this.shown = shown;
    document.title = `${title} · ${BRAND}`;
    this.#outlet.inert = false;
    this.#outlet.replaceChildren(shown.node);
    shown.node.tabIndex = -1;
    shown.node.focus({ preventScroll: true });
    scrollTo(0, 0);
    this.dispatchEvent(new Event("shown"));
  }

  /** @param {AbortSignal} signal @returns {Promise<[string, Shown]>} */
  async #build(signal) {
    const house = this.#house;
    const { player } = house;
    const [, name = "", id = ""] = location.hash.split("/");
    const table = house.tables.find((offered) => name === "table" && offered.id === id);
    const page = PAGES.get(name);
    // No bet may overtake a break that is still on its way.
    if (table) await player?.outbox.settled();
    // A page's dollar values need the rates, which come with the first balances.
    if (page && player && !(player.purse.currency in player.purse.balances)) await player.purse.refresh();
    signal.throwIfAborted();
    if (player && table)
      return [tableName(table.id), { table, ...tablePage({ house, player, signal }, table) }];
    if (player && page) return sheet(page[0], await page[1]({ house, player, signal }));
    if (player && name === "phrase") return sheet("Your phrase", await phrasePage({ house, player, signal }));
    const { terms } = house.signUpRules;
    if (terms && name === "terms")
      return sheet("Terms", [element("p", { class: "panel as-typed" }, terms.text)]);
    if (name === "join") return sheet("Your invitation", await invitationPage(house, id));
    if (!player && name === "sign-up") return sheet("Create an account", signUpPage(house));
    if (!player && (table || page || name === "sign-in" || name === "phrase"))
      return sheet("Take a seat", signInPage(house));
    return ["Lobby", { node: await lobbyPage(house, signal) }];
  }
}

/** @param {string} title @param {Node[]} nodes @returns {[string, Shown]} */
function sheet(title, nodes) {
  return [title, { node: element("div", { class: "sheet stack" }, element("h1", {}, title), ...nodes) }];
}
