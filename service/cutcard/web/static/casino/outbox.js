/** Requests that protect the player. Each is kept in this browser until the house answers, so closing a tab loses none. */

import { Refusal } from "../play/api.js";
import { preference, savePreference } from "./preferences.js";

/** @import { Api } from "../play/api.js" */
/** @typedef {{id: string, path: string, body: unknown, what: string}} Unsent `what` is such as "self-exclusion" */

export class Outbox {
  #api;
  #name;

  /** @param {Api} api @param {string} player */
  constructor(api, player) {
    this.#api = api;
    this.#name = `unsent.${player}`;
  }

  /** @returns {Unsent[]} */
  get unsent() {
    return JSON.parse(preference(this.#name) ?? "[]");
  }

  /** @param {string} path @param {unknown} body @param {string} what */
  post(path, body, what) {
    const request = { id: crypto.randomUUID(), path, body, what };
    this.#keep([...this.unsent, request]);
    return this.send(request);
  }

  /** Throws the house's refusal. Tabs take turns, so that requests keep their order. @param {Unsent} request */
  async send({ id, path, body }) {
    const strikeOff = () => this.#keep(this.unsent.filter((request) => request.id !== id));
    await navigator.locks.request(this.#name, async () => {
      if (!this.unsent.some((request) => request.id === id)) return;
      await this.#api.post(path, body).then(strikeOff, (error) => {
        // Where only the key was refused, the request waits for the next sign-in.
        if (error instanceof Refusal && error.code !== "unauthorized") strikeOff();
        throw error;
      });
    });
  }

  /** Resolves once nothing that was asked for before now is on its way. */
  async settled() {
    await navigator.locks.request(this.#name, () => {});
  }

  /** @param {Unsent[]} requests */
  #keep(requests) {
    savePreference(this.#name, JSON.stringify(requests));
  }
}
