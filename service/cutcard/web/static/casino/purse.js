/** The player's balances and chosen currency. Tells of `change`. */

import { parseAmount } from "../fair/amount.js";
import { Refusal } from "../play/api.js";
import { watchLive } from "./live.js";
import { preference, savePreference } from "./preferences.js";

/** @import { Api } from "../play/api.js" */
/** @import { Balance } from "../play/types.js" */

export class Purse extends EventTarget {
  #api;
  #closed = new AbortController();
  #requests = 0;
  /** Empty until the first reply. @type {Record<string, Balance>} */
  balances = {};
  currency = preference("currency") ?? "USDT";
  /** While cards are in the air, a balance must not give away how they land. */
  isPaused = false;
  /** While a round is on the felt, its currency stays. */
  isLocked = false;

  /** @param {Api} api */
  constructor(api) {
    super();
    this.#api = api;
    watchLive(api, this.#closed.signal, () => this.isPaused || this.refresh());
    this.refresh();
  }

  get available() {
    return parseAmount(this.balances[this.currency]?.available ?? "0");
  }

  async refresh() {
    const request = ++this.#requests;
    const reply = await this.#api.get("balances").catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
    if (!reply || request !== this.#requests || this.isPaused) return;
    this.balances = reply.balances;
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} currency @param {boolean} [isLocked] */
  choose(currency, isLocked = false) {
    if (currency === this.currency && isLocked === this.isLocked) return;
    this.currency = currency;
    this.isLocked = isLocked;
    savePreference("currency", currency);
    this.dispatchEvent(new Event("change"));
  }

  close() {
    this.#closed.abort();
  }
}
