/** The player's balances, as the ledger bears them out, and the chosen currency. Tells of `change` and `deposit`. */

import { parseAmount } from "../fair/amount.js";
import { Refusal } from "../play/api.js";
import { checkedBalances } from "../play/ledger.js";
import { watchLive } from "./live.js";
import { preference, savePreference } from "./preferences.js";
import { inDollars } from "./typed-amount.js";

/** @import { Api } from "../play/api.js" */
/** @import { Journal } from "../play/journal.js" */
/** @import { Balance } from "../play/types.js" */

const RATES_LAST_MS = 60_000;

export class Purse extends EventTarget {
  #api;
  #journal;
  #closed = new AbortController();
  #requests = 0;
  /** Dollars for one coin, where the house has a rate. @type {Map<string, string>} */
  #rates = new Map();
  #ratesReadAt = 0;
  /** Empty until the first reply. @type {Record<string, Balance>} */
  balances = {};
  /** Whether the house has reported other balances than these. */
  isDisputed = false;
  currency = preference("currency") ?? "USDT";
  /** While cards are in the air, a balance must not give away how they land. */
  isPaused = false;
  /** While a round is on the felt, its currency stays. */
  isLocked = false;

  /** @param {Api} api @param {Journal} journal */
  constructor(api, journal) {
    super();
    this.#api = api;
    this.#journal = journal;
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
    const [reply] = await Promise.all([this.#readBalances().catch(ignoreRefusal), this.#readRates()]);
    if (reply?.hasDeposit) this.dispatchEvent(new Event("deposit"));
    if (!reply || request !== this.#requests || this.isPaused) return;
    this.balances = reply.balances;
    this.isDisputed = reply.isDisputed;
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

  /** After a restore, the first try only finds that the ledger must be read from its start. */
  async #readBalances() {
    return (await checkedBalances(this.#api, this.#journal)) ?? checkedBalances(this.#api, this.#journal);
  }

  async #readRates() {
    if (Date.now() - this.#ratesReadAt < RATES_LAST_MS) return;
    const reply = await this.#api.get("rates").catch(ignoreRefusal);
    for (const { currency, rate } of reply?.rates ?? []) this.#rates.set(currency, rate);
    this.#ratesReadAt = Date.now();
  }
}

/** The page that the player is on will meet it too, and explain it. @param {unknown} error */
function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
