/** The house as one operator's key sees it. */

import { Api } from "../play/api.js";

/** @typedef {Record<string, string | number | null | undefined>} Query empty members are left out */
/** @typedef {{id: string, name: string | null, scopes: string[]}} OperatorKey */

export class Office {
  /** The ids of the house's tables. @type {string[]} */
  tables = [];
  /** By currency. @type {Map<string, number>} */
  decimals = new Map();

  /** @param {Api} api @param {OperatorKey} key */
  constructor(api, key) {
    this.api = api;
    this.key = key;
  }

  /** Throws a `Refusal` unless `secret` is an operator's key. @param {string} secret */
  static async open(secret) {
    const api = new Api(secret);
    const ask = (/** @type {string} */ path) => api.send("GET", path, undefined, { once: true });
    const office = new Office(api, await ask("operator/me"));
    const [{ currencies }, { tables }] = await Promise.all([ask("currencies"), ask("tables")]);
    for (const { code, decimals } of currencies) office.decimals.set(code, decimals);
    for (const { id } of tables) office.tables.push(id);
    return office;
  }

  /** Whether the key has any of these scopes. @param {string[]} scopes */
  may(...scopes) {
    return scopes.some((scope) => this.key.scopes.includes(scope));
  }

  /** Asks until the house answers. @param {string} path below /v1/ @param {Query} [query] */
  read(path, query) {
    return this.api.get(withQuery(path, query));
  }

  /** For a report, which the house may hold back for minutes. @param {string} path @param {Query} [query] */
  readOnce(path, query) {
    return this.api.send("GET", withQuery(path, query), undefined, { once: true });
  }

  /** Sent once, since only the operator can tell whether to repeat it. @param {string} path @param {unknown} [body] */
  write(path, body, method = "POST") {
    return this.api.send(method, path, body, { once: true });
  }

  /** A reply that is not JSON. @param {string} path @param {Query} [query] @returns {Promise<Blob>} */
  file(path, query) {
    return this.api.send("GET", withQuery(path, query), undefined, {
      once: true,
      read: (reply) => reply.blob(),
    });
  }
}

/** @param {string} path @param {Query} [query] */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}
