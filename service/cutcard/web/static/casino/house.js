/** The house as the pages know it, and the player who is signed in to it. */

import { Api, Refusal } from "../play/api.js";
import { Journal } from "../play/journal.js";
import { Trust } from "../play/trust.js";
import { forgetSession, savedSession, saveSession } from "./preferences.js";
import { Purse } from "./purse.js";

/** @import { Storage } from "../play/storage.js" */
/** @import { Table } from "../play/types.js" */
/** @typedef {{id: string, key: string, api: Api, journal: Journal, purse: Purse}} Player */

/** Tells of `player` when someone signs in or out, and passes on `offline` and `online`. */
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
  /** For the next page to show, once. */
  news = "";

  /** @param {Api} api @param {Storage} storage @param {{house: string, demo: boolean}} facts */
  constructor(api, storage, { house, demo }) {
    super();
    this.#storage = storage;
    this.api = api;
    this.id = house;
    this.isDemo = demo;
    this.trust = new Trust(api, storage, house);
    this.#relay(api);
  }

  async open() {
    const [{ currencies }] = await Promise.all([this.api.get("currencies"), this.loadTables()]);
    for (const { code, decimals } of currencies) this.decimals.set(code, decimals);
    const session = savedSession(this.id);
    if (session) this.#admit(session.key, session.player);
  }

  async loadTables() {
    ({ tables: this.tables, closed: this.closed } = await this.api.get("tables"));
  }

  /** @param {string} key @param {boolean} outlivesTab */
  async signIn(key, outlivesTab) {
    if (!/^[!-~]+$/.test(key)) throw new Refusal({ code: "unauthorized", detail: "That is not an API key." });
    const { id: player } = await new Api(key).send("GET", "me", undefined, { once: true });
    saveSession(this.id, { key, player }, outlivesTab);
    this.#admit(key, player);
  }

  /** Makes a demo player, referred by the address's `?ref=`. @param {string | null} name */
  async signUp(name) {
    const create = (/** @type {string | null} */ referrer) =>
      this.api.send("POST", "players", { name, referrer }, { once: true });
    const made = await create(new URLSearchParams(location.search).get("ref") || null).catch((error) => {
      if (!(error instanceof Refusal && error.member === "referrer")) throw error;
      this.news = "Nobody has the referral code in your link, so you joined without one.";
      return create(null);
    });
    saveSession(this.id, { key: made.api_key, player: made.id }, true);
    this.#admit(made.api_key, made.id);
  }

  /** The journal stays, since it is the player's evidence. */
  signOut() {
    forgetSession(this.id);
    this.player?.purse.close();
    this.player = null;
    this.dispatchEvent(new Event("player"));
  }

  takeNews() {
    const { news } = this;
    this.news = "";
    return news;
  }

  /** @param {string} key @param {string} id */
  #admit(key, id) {
    const api = new Api(key);
    this.#relay(api);
    api.addEventListener("unauthorized", () => {
      if (this.player?.api !== api) return;
      this.news = "The house no longer accepts your key. Sign in again.";
      this.signOut();
    });
    this.player?.purse.close();
    this.player = { id, key, api, journal: new Journal(this.#storage, this.id, id), purse: new Purse(api) };
    this.dispatchEvent(new Event("player"));
  }

  /** @param {Api} api */
  #relay(api) {
    for (const type of ["offline", "online"])
      api.addEventListener(type, () => this.dispatchEvent(new Event(type)));
  }
}
