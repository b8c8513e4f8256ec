/**
 * A seat, as the views use it. Every step runs under one lock for all of the player's tabs and starts from the
 * journal, so tabs never mistake each other for the house. An alarm is saved, and no step runs while it stands.
 */

import { asAlarm } from "./alarm.js";
import { Refusal } from "./api.js";
import { Chain, sitAfresh } from "./chain.js";
import { Dealing } from "./dealing.js";

/** @import { Place } from "./place.js" */
/** @import { Decision, LedgerEntry, SeatState, Stake, Stop } from "./types.js" */

const EVERY_TABLE = "*";

export class Seat {
  #place;
  #name;
  #otherTabs;
  /** @type {SeatState | null} */
  state = null;
  /** @type {Stop | null} */
  stop = null;
  /** What else moved the balance, as found by the last step. @type {LedgerEntry[]} */
  otherEntries = [];
  /** What the last step has to tell the player. @type {string[]} */
  notices = [];

  /** @param {Place} place @param {() => void} onChangeElsewhere */
  constructor(place, onChangeElsewhere) {
    this.#place = place;
    this.#name = `cutcard ${place.trust.house} ${place.journal.player}`;
    this.#otherTabs = new BroadcastChannel(this.#name);
    this.#otherTabs.onmessage = ({ data }) =>
      [place.table.id, EVERY_TABLE].includes(data) && onChangeElsewhere();
  }

  leave() {
    this.#otherTabs.onmessage = null;
  }

  /** Reads what another tab saved. */
  refresh() {
    return this.#locked(async () => {});
  }

  resume() {
    return this.#step((dealing) => dealing.catchUp());
  }

  /** @param {Stake} stake */
  bet(stake) {
    return this.#stepAsShown((dealing) => dealing.bet(stake));
  }

  /** @param {Decision} decision */
  decide(decision) {
    return this.#stepAsShown((dealing) => dealing.decide(decision));
  }

  shuffle() {
    return this.#stepAsShown((dealing) => dealing.shuffle());
  }

  /** Takes the last hand off the felt. */
  clearTable() {
    return this.#locked(async () => {
      if (this.state?.showing) await this.#place.journal.save({ ...this.state, showing: false });
    });
  }

  /** The player's deliberate answer to a surprise. There is none to a fault. */
  async goOn() {
    const { journal, trust, table } = this.#place;
    const shown = this.stop;
    await this.#locked(async () => {
      if (this.stop?.kind !== "surprise" || this.stop.message !== shown?.message) return;
      const { state, stop } = this;
      if (stop.newKey) await trust.pinNewKey(stop.newKey);
      if (stop.code === "restored") await sitAfresh(this.#place, state);
      if (stop.code === "clock" && state?.round) {
        await journal.save({ ...state, round: { ...state.round, isDateConfirmed: true } });
      }
      await journal.clearSurprise(table.id);
    });
    await this.resume();
  }

  /** A click is meant for what was on the screen, so it is dropped if another tab has moved on. @param {(dealing: Dealing) => Promise<void>} act */
  #stepAsShown(act) {
    const shown = positionOf(this.state);
    return this.#step(async (dealing) => {
      if (positionOf(dealing.state) === shown) return dealing.inStep(() => act(dealing));
      await dealing.catchUp();
      throw new Refusal({
        code: "other-tab",
        detail: "Another tab played first, so nothing was sent from this one.",
      });
    });
  }

  /** @param {(dealing: Dealing) => Promise<void>} act */
  async #step(act) {
    try {
      await this.#locked(async () => {
        if (this.stop) return;
        const chain = new Chain(this.#place, this.state ?? (await sitAfresh(this.#place, null)));
        const dealing = new Dealing(this.#place, chain, this.state === null);
        [this.otherEntries, this.notices] = [chain.otherEntries, chain.notices];
        await act(dealing);
      });
    } finally {
      this.#otherTabs.postMessage(this.stop?.kind === "fault" ? EVERY_TABLE : this.#place.table.id);
    }
  }

  /** @param {() => Promise<void>} work */
  async #locked(work) {
    await navigator.locks.request(this.#name, async () => {
      await this.#load();
      try {
        await work();
      } catch (error) {
        await this.#raise(error);
      } finally {
        await this.#load();
      }
    });
  }

  async #load() {
    const { journal, table, trust } = this.#place;
    [this.state, this.stop] = await Promise.all([journal.seat(table.id), journal.stop(table.id)]);
    // The player answers for a new key once, on whichever page they meet it.
    if (this.stop?.newKey && (await trust.knows(this.stop.newKey))) {
      await journal.clearSurprise(table.id);
      this.stop = null;
    }
  }

  /** @param {unknown} error */
  async #raise(error) {
    const alarm = asAlarm(error);
    const { journal, table } = this.#place;
    await journal.saveStop(table.id, alarm.toStop(await journal.seat(table.id)));
  }
}

/** @param {SeatState | null} state */
function positionOf(state) {
  return JSON.stringify([state?.commitment.statement.deck_hash, state?.round?.id, state?.round?.decision]);
}
