/** The house as the pages know it, and the player who is signed in to it. */

import { Api } from "../play/api.js";
import { Journal } from "../play/journal.js";
import { Trust } from "../play/trust.js";
import { Auditor } from "./auditor.js";
import { Outbox } from "./outbox.js";
import { savePreference } from "./preferences.js";
import { Purse } from "./purse.js";
import { amendSession, endEverySession, forgetKey, savedSession, saveSession } from "./session.js";
import { capitalised } from "./words.js";

/** @import { Secrets } from "../play/secrets.js" */
/** @import { Storage } from "../play/storage.js" */
/** @import { Currency, Table } from "../play/types.js" */
/** @import { Session } from "./session.js" */

/**
 * A player who signed in with an API key alone has no `secrets`.
 * @typedef {{id: string, key: string, secrets: Secrets | undefined, api: Api, journal: Journal, purse: Purse,
 *   outbox: Outbox, auditor: Auditor}} Player
 */

/** Tells of `player` when someone signs in or out in any tab, and passes on `offline` and `online`. */
export class House extends EventTarget {
  #storage;
  /** @type {Player | null} */
  player = null;
  /** @type {Table[]} */
  tables = [];
  /** The ids of the tables that take no new bets. @type {string[]} */
  closed = [];
  /** @type {Map<string, number>} */
  decimals = new Map();
  /** @type {Currency[]} */
  #currencies = [];
  /** `url` is the operator's own site. @type {{open: boolean, terms: {text: string, hash: string} | null, url: string | null}} */
  signUpRules = { open: false, terms: null, url: null };
  /** For the next page to show, once. */
  news = "";

  /** @param {Api} api @param {Storage} storage @param {{house: string, demo: boolean, nets: string}} facts */
  constructor(api, storage, { house, demo, nets }) {
    super();
    this.#storage = storage;
    this.api = api;
    this.id = house;
    this.isDemo = demo;
    this.isForTestNets = nets === "test";
    this.trust = new Trust(api, storage, house);
    this.#relay(api);
  }

  async open() {
    [this.signUpRules] = await Promise.all([
      this.api.get("sign-up"),
      this.loadCurrencies(),
      this.loadTables(),
    ]);
    const referrer = new URLSearchParams(location.search).get("ref");
    if (referrer) savePreference(`referrer.${this.id}`, referrer);
    // A page that the Back button brings back has heard nothing meanwhile.
    for (const type of ["storage", "pageshow"]) addEventListener(type, () => this.#followSession());
    this.#followSession();
  }

  /** @param {string} code */
  currency(code) {
    const found = this.#currencies.find((currency) => currency.code === code);
    if (!found) throw new Error(`the house has no currency ${code}`);
    return found;
  }

  /** The operator may change their terms at any time. */
  async loadCurrencies() {
    this.#currencies = (await this.api.get("currencies")).currencies;
    for (const { code, decimals } of this.#currencies) this.decimals.set(code, decimals);
    return this.#currencies;
  }

  /** @param {string} network */
  networkName(network) {
    return capitalised(network) + (this.isForTestNets ? " test net" : "");
  }

  async loadTables() {
    ({ tables: this.tables, closed: this.closed } = await this.api.get("tables"));
  }

  /** Whether a visitor can play with no form to fill in. */
  get joinsAtOnce() {
    return this.isDemo && this.signUpRules.terms === null;
  }

  get unsavedPhrase() {
    return savedSession(this.id)?.unsavedPhrase ?? null;
  }

  /** @param {Session} session @param {boolean} outlivesTab */
  enter(session, outlivesTab) {
    saveSession(this.id, session, outlivesTab);
    this.#followSession();
  }

  /** @param {Partial<Session>} changes */
  amendSession(changes) {
    if (this.player) amendSession(this.id, this.player.key, changes);
    this.#followSession();
  }

  /** In every tab. The journal stays, since it is the player's evidence. */
  signOut() {
    endEverySession(this.id);
    this.#followSession();
  }

  takeNews() {
    const { news } = this;
    this.news = "";
    return news;
  }

  #followSession() {
    const session = savedSession(this.id);
    if (session?.key === this.player?.key && session?.secrets?.play === this.player?.secrets?.play) return;
    this.player?.purse.close();
    this.player?.auditor.close();
    this.player = session && this.#admit(session);
    this.dispatchEvent(new Event("player"));
  }

  /** @param {Session} session @returns {Player} */
  #admit({ key, player: id, secrets }) {
    const api = new Api(key);
    this.#relay(api);
    api.addEventListener("unauthorized", () => {
      if (this.player?.api !== api) return;
      this.news = "The house has signed this device out. Sign in again.";
      forgetKey(this.id, key);
      this.#followSession();
    });
    const journal = new Journal(this.#storage, this.id, id);
    const purse = new Purse(api, journal);
    const auditor = new Auditor({ api, trust: this.trust, journal }, purse);
    return { id, key, secrets, api, journal, purse, outbox: new Outbox(api, id), auditor };
  }

  /** @param {Api} api */
  #relay(api) {
    for (const type of ["offline", "online"])
      api.addEventListener(type, () => this.dispatchEvent(new Event(type)));
  }
}
