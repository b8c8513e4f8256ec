/** The player's balances and chosen currency. Tells of `change`. */

import { parseAmount } from "../fair/amount.js";
import { Refusal } from "../play/api.js";
import { watchLive } from "./live.js";
import { preference, savePreference } from "./preferences.js";
import { inDollars } from "./typed-amount.js";

/** @import { Api } from "../play/api.js" */
/** @import { Balance } from "../play/types.js" */

const RATES_LAST_MS = 60_000;

export class Purse extends EventTarget {
  #api;
  #closed = new AbortController();
  #requests = 0;
  /** Dollars for one coin, where the house has a rate. @type {Map<string, string>} */
  #rates = new Map();
  #ratesReadAt = 0;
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

  /** Why the currency cannot be changed, or `null`. */
  get objectionToChoice() {
    return this.isLocked ? "A round keeps its currency until it ends." : null;
  }

  /** Such as "≈ $12.50", or empty where the currency has no rate. @param {bigint} units */
  inDollars(units, currency = this.currency) {
    return inDollars(units, this.#rates.get(currency));
  }

  async refresh() {
    const request = ++this.#requests;
    const [reply] = await Promise.all([this.#get("balances"), this.#readRates()]);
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

  async #readRates() {
    if (Date.now() - this.#ratesReadAt < RATES_LAST_MS) return;
    const reply = await this.#get("rates");
    for (const { currency, rate } of reply?.rates ?? []) this.#rates.set(currency, rate);
    this.#ratesReadAt = Date.now();
  }

  /** A refusal gives nothing: the page that the player is on will meet it too, and explain it. @param {string} path */
  #get(path) {
    return this.#api.get(path).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
}
