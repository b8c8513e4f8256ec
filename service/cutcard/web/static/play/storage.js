/**
 * The browser's database. A write has reached the disk by the time that it resolves.
 * Journals must keep opening for ever: a change of layout needs a new VERSION, and an upgrade from each older one.
 */

const NAME = "cutcard";
const VERSION = 1;

/** `state` holds what changes, and `lines` what the house signed. @typedef {"state" | "lines"} StoreName */
/** A value of `undefined` deletes. @typedef {[store: StoreName, key: IDBValidKey, value: unknown]} Write */

/** @template Result @param {IDBRequest<Result>} request @returns {Promise<Result>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Storage {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
    database.onversionchange = () => location.reload();
  }

  static async open() {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("state");
      request.result.createObjectStore("lines");
    };
    return new Storage(await resultOf(request));
  }

  /** @param {StoreName} store @param {IDBValidKey} key @returns {Promise<any>} `null` where absent */
  async read(store, key) {
    return (await resultOf(this.#database.transaction(store).objectStore(store).get(key))) ?? null;
  }

  /** In the order of their keys. @param {StoreName} store @param {string[]} prefix @returns {Promise<any[]>} */
  readAll(store, prefix) {
    // An array sorts after every string and number.
    const range = IDBKeyRange.bound(prefix, [...prefix, []]);
    return resultOf(this.#database.transaction(store).objectStore(store).getAll(range));
  }

  /** All or none. @param {Write[]} writes @returns {Promise<void>} */
  write(...writes) {
    const transaction = this.#database.transaction(["state", "lines"], "readwrite", { durability: "strict" });
    for (const [store, key, value] of writes) {
      if (value === undefined) transaction.objectStore(store).delete(key);
      else transaction.objectStore(store).put(value, key);
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
