/** Decides when the house is asked to sign for the player's money. It works beside the tables, so no bet waits for it. */

import { asAlarm } from "../play/alarm.js";
import { isAboutMoney, ledgerEvidence } from "../play/ledger-evidence.js";
import { checkMoney } from "../play/statements.js";
import { every, keepWhatIsShown } from "./pages/following.js";

/** @import { Customer, Standing } from "../play/statements.js" */
/** @import { House } from "./house.js" */
/** @import { Purse } from "./purse.js" */
/** @import { Router } from "./router.js" */

const NEW_ROOT_POLL_MS = 3_600_000;

/** Tells of `change` after each check, and of `fault` where one stops play. */
export class Auditor extends EventTarget {
  #customer;
  #purse;
  #closed = new AbortController();
  #isQueued = false;
  /** Until the first balances, which the statement is held against. */
  #isWaiting = true;
  #begun;
  /** The check that was asked for last. @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {Standing | {state: "checking"} | {state: "failed", message: string}} */
  standing = { state: "checking" };

  /** @param {Customer} customer @param {Purse} purse */
  constructor(customer, purse) {
    super();
    this.#customer = customer;
    this.#purse = purse;
    const { signal } = this.#closed;
    const check = () => this.check();
    const begin = () => {
      this.#isWaiting = false;
      check();
    };
    purse.addEventListener("change", begin, { signal, once: true });
    this.#begun = new Promise((resolve) => purse.addEventListener("change", resolve, { signal, once: true }));
    purse.addEventListener("deposit", check, { signal });
    // The signed address is what shows a deposit that the house never books.
    customer.api.addEventListener("deposit_address.assigned", check, { signal });
    customer.journal.addEventListener("stop", check, { signal });
    every(NEW_ROOT_POLL_MS, signal, check);
  }

  /** One at a time, in all of the player's tabs. Calls that come meanwhile share the next. */
  check() {
    if (this.#isWaiting || this.#isQueued) return;
    this.#isQueued = true;
    const { trust, journal } = this.#customer;
    this.#latest = navigator.locks.request(`cutcard money ${trust.house} ${journal.player}`, async () => {
      this.#isQueued = false;
      if (!this.#closed.signal.aborted) await this.#audit().catch(keepWhatIsShown);
    });
  }

  /** Whether a kept statement has this deposit address. The house is asked for one if need be. @param {string} network @param {string} address */
  async isSignedFor(network, address) {
    const { journal } = this.#customer;
    const isKept = async () => (await journal.statement())?.statement.addresses[network] === address;
    if (await isKept()) return true;
    await this.#begun;
    this.check();
    await this.#latest;
    return isKept();
  }

  close() {
    this.#closed.abort();
  }

  async #audit() {
    const fault = await this.#customer.journal.fault();
    if (fault && isAboutMoney(fault)) {
      this.#report({ state: "failed", message: fault.message });
      await ledgerEvidence(this.#customer, fault);
      return;
    }
    try {
      this.#report(await checkMoney(this.#customer));
    } catch (error) {
      const alarm = asAlarm(error);
      await this.#customer.journal.saveStop("", alarm.toStop(null));
      this.#report({ state: "failed", message: alarm.message });
      this.dispatchEvent(new Event("fault"));
      // The pages draw themselves again when the purse does.
      await this.#purse.refresh();
    }
  }

  /** @param {Auditor["standing"]} standing */
  #report(standing) {
    this.standing = standing;
    this.dispatchEvent(new Event("change"));
  }
}

/** A sitting starts when a table opens. It ends at another page, or when the tab is hidden, which may be for good. @param {House} house @param {Router} router */
export function auditSittings(house, router) {
  let isSeated = false;
  router.addEventListener("shown", () => {
    const wasSeated = isSeated;
    isSeated = router.shown?.table !== undefined;
    if (wasSeated || isSeated) house.player?.auditor.check();
  });
  document.addEventListener("visibilitychange", () => isSeated && house.player?.auditor.check());
}
