/** The chips that the player has put out in one currency, and whether they make a bet. No view, and no request. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { betName } from "../../ui/round.js";
import { money } from "../words.js";
import { chipsFor, stackOf } from "./chips.js";

/** @import { Amounts } from "../../fair/types.js" */
/** @import { Table } from "../../play/types.js" */
/** Only amounts above zero. @typedef {Record<string, bigint>} Bets */

const SIX_CARD_STEP_IN_USDT = parseAmount("5");

export class Layout {
  #rules;
  /** @type {Bets[]} */
  #earlier = [];
  #pairPlusSetAside = 0n;
  /** @type {Bets} */
  bets = {};
  isPairPlusOn = true;

  /** @param {Table} table @param {string} currency */
  constructor({ rules, limits }, currency) {
    this.#rules = rules;
    this.currency = currency;
    const offered = Object.entries(limits[currency] ?? {});
    this.limits = new Map(
      offered.map(([name, { min, max }]) => [name, { min: parseAmount(min), max: parseAmount(max) }]),
    );
    const ante = this.limits.get("ante");
    this.chips = ante ? chipsFor(ante) : [];
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get isEmpty() {
    return Object.keys(this.bets).length === 0;
  }

  /** As a request spells them. @returns {Amounts} */
  get amounts() {
    return Object.fromEntries(Object.entries(this.bets).map(([name, units]) => [name, formatAmount(units)]));
  }

  /** @param {string} name */
  takes(name) {
    return this.limits.has(name) && (name !== "pair_plus" || this.isPairPlusOn);
  }

  /** Stops at the maximum, and from there goes back to zero. @param {string} name @param {bigint} chip */
  add(name, chip) {
    const [now, max] = [this.bets[name] ?? 0n, this.limits.get(name)?.max ?? 0n];
    const more = now + (this.#stepOf(name) ?? chip);
    this.#change({ ...this.bets, [name]: now >= max ? 0n : more < max ? more : max });
  }

  /** @param {string} name */
  removeTop(name) {
    const now = this.bets[name] ?? 0n;
    this.#change({
      ...this.bets,
      [name]: now - (this.#stepOf(name) ?? stackOf(now, this.chips).at(-1) ?? 0n),
    });
  }

  /** @param {string} name */
  clear(name) {
    this.#change({ ...this.bets, [name]: 0n });
  }

  clearAll() {
    this.#change({});
  }

  /** Each bet stops at its maximum. */
  double() {
    const doubled = Object.entries(this.bets).map(([name, units]) => {
      const max = this.limits.get(name)?.max ?? 0n;
      return [name, 2n * units < max ? 2n * units : max];
    });
    this.#change(Object.fromEntries(doubled));
  }

  undo() {
    this.bets = this.#placeable(this.#earlier.pop() ?? this.bets);
  }

  /** OFF takes the bet off the felt, and ON puts it back. */
  togglePairPlus() {
    if (this.isPairPlusOn) this.#pairPlusSetAside = this.bets.pair_plus ?? 0n;
    this.isPairPlusOn = !this.isPairPlusOn;
    this.bets = this.#placeable({ ...this.bets, pair_plus: this.#pairPlusSetAside });
  }

  /** Starts over from these bets, with nothing to undo. @param {Bets} bets */
  reset(bets) {
    this.#earlier = [];
    this.bets = this.#placeable(bets);
  }

  /** An earlier round's opening bets, so many times over. @param {Amounts} amounts @param {bigint} times */
  repeat(amounts, times) {
    return this.#placeable(
      Object.fromEntries(
        Object.entries(amounts).map(([name, amount]) => [name, parseAmount(amount) * times]),
      ),
    );
  }

  /** Why these bets cannot be dealt, or `null`. @param {Bets} bets @param {bigint} available */
  objection(bets, available) {
    const { currency } = this;
    const rules = this.#rules;
    if (this.limits.size === 0) return `This table takes no ${currency}.`;
    if (!bets.ante && (rules.game === "red-dog" || rules.ante_required)) return "Place an Ante to deal.";
    if (!bets.ante && !bets.pair_plus) {
      return bets.six_card
        ? "The 6 Card Bonus needs an Ante or a Pair Plus beside it."
        : "Place an Ante or a Pair Plus to deal.";
    }
    for (const [name, { min, max }] of this.limits) {
      const units = bets[name];
      if (units && units < min) return `The ${betName(name)} minimum is ${money(min, currency)}.`;
      if (units && units > max) return `The ${betName(name)} maximum is ${money(max, currency)}.`;
    }
    const total = totalOf(bets);
    const play = rules.game === "red-dog" ? 0n : (bets.ante ?? 0n);
    if (total > available) return `Your balance does not cover ${money(total, currency)}.`;
    if (total + play > available)
      return `Your balance must also cover the Play bet: ${money(total + play, currency)} in all.`;
    return null;
  }

  /** @param {string} name */
  #stepOf(name) {
    return name === "six_card" && this.currency === "USDT" ? SIX_CARD_STEP_IN_USDT : null;
  }

  /** @param {Bets} bets */
  #change(bets) {
    const next = this.#placeable(bets);
    if (Object.keys({ ...next, ...this.bets }).every((name) => next[name] === this.bets[name])) return;
    this.#earlier.push(this.bets);
    this.bets = next;
  }

  /** @param {Bets} bets @returns {Bets} */
  #placeable(bets) {
    return Object.fromEntries(Object.entries(bets).filter(([name, units]) => units > 0n && this.takes(name)));
  }
}

/** @param {Bets} bets */
export function totalOf(bets) {
  return Object.values(bets).reduce((total, units) => total + units, 0n);
}
