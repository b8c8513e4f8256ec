/** The chips that the player has put out in one currency, and whether they make a bet. No view, and no request. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { betName } from "../../ui/round.js";
import { isOn, toggle } from "../preferences.js";
import { Mistake, money } from "../words.js";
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
  #touched = "ante";
  /** @type {Bets} */
  bets = {};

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

  get hasChipsAside() {
    return this.#pairPlusSetAside > 0n;
  }

  /** The bet that a typed amount and Max apply to: the one whose spot was touched last. */
  get chosen() {
    return this.#takes(this.#touched) ? this.#touched : "ante";
  }

  /** As a request spells them. @returns {Amounts} */
  get amounts() {
    return Object.fromEntries(Object.entries(this.bets).map(([name, units]) => [name, formatAmount(units)]));
  }

  /** Why the spot takes no chips, or `null`. @param {string} name */
  objectionToSpot(name) {
    if (name === "play" || name === "raise") return `The ${betName(name)} bet is placed after the deal.`;
    if (!this.limits.has(name)) return `This table takes no ${betName(name)} in ${this.currency}.`;
    return name === "pair_plus" && !isOn("pairPlus") ? "Pair Plus is switched off." : null;
  }

  /** Stops at the maximum, and from there goes back to zero. @param {string} name @param {bigint} chip */
  add(name, chip) {
    const [now, max] = [this.bets[name] ?? 0n, this.limits.get(name)?.max ?? 0n];
    const more = now + (this.#stepOf(name) ?? chip);
    this.#put(name, now >= max ? 0n : least(more, max));
  }

  /** @param {string} name */
  removeTop(name) {
    const now = this.bets[name] ?? 0n;
    this.#put(name, now - (this.#stepOf(name) ?? stackOf(now, this.chips).at(-1) ?? 0n));
  }

  /** @param {string} name */
  clear(name) {
    this.#put(name, 0n);
  }

  /** Sets the chosen bet. One Undo takes back all the keys of one amount. @param {bigint} units */
  type(units, isSameAmount = false) {
    const { chosen } = this;
    const max = this.limits.get(chosen)?.max ?? 0n;
    if (units > max) throw new Mistake(`The ${betName(chosen)} maximum is ${money(max, this.currency)}.`);
    if (isSameAmount && this.canUndo) this.bets = this.#placeable({ ...this.bets, [chosen]: units });
    else this.#put(chosen, units);
  }

  /** The most for the chosen bet that the table takes and the balance covers, in whole minimums. @param {bigint} available */
  most(available) {
    const { chosen } = this;
    const limit = this.limits.get(chosen);
    const room = available - this.needed({ ...this.bets, [chosen]: 0n });
    if (!limit || room < 0n) return 0n;
    const covered = room / this.needed({ [chosen]: 1n });
    return covered >= limit.max ? limit.max : covered - (covered % limit.min);
  }

  clearAll() {
    this.#pairPlusSetAside = 0n;
    this.#change({});
  }

  /** Each bet stops at its maximum. */
  double() {
    this.#changeEach((units, { max }) => least(2n * units, max));
  }

  /** Each bet is rounded down to whole minimums, and stops at one. */
  halve() {
    this.#changeEach((units, { min }) => (units / (2n * min)) * min || least(units, min));
  }

  undo() {
    this.bets = this.#placeable(this.#earlier.pop() ?? this.bets);
  }

  /** OFF takes the bet off the felt, and ON puts it back unless the felt has been cleared or dealt since. */
  togglePairPlus() {
    const bets = { ...this.bets, pair_plus: this.#pairPlusSetAside };
    this.#pairPlusSetAside = toggle("pairPlus") ? 0n : (this.bets.pair_plus ?? 0n);
    this.bets = this.#placeable(bets);
  }

  /** Starts over from these bets, with nothing to undo. @param {Bets} bets */
  reset(bets) {
    this.#earlier = [];
    this.#pairPlusSetAside = 0n;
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
    const [total, needed] = [totalOf(bets), this.needed(bets)];
    if (total > available) return `Your balance does not cover ${money(total, currency)}.`;
    if (needed > available)
      return `Your balance must also cover the Play bet: ${money(needed, currency)} in all.`;
    return null;
  }

  /** The bets, and the Play bet that is held with them. @param {Bets} bets */
  needed(bets) {
    return totalOf(bets) + (this.#rules.game === "red-dog" ? 0n : (bets.ante ?? 0n));
  }

  /** @param {string} name */
  #takes(name) {
    return this.objectionToSpot(name) === null;
  }

  /** @param {string} name @param {bigint} units */
  #put(name, units) {
    this.#touched = name;
    this.#change({ ...this.bets, [name]: units });
  }

  /** @param {(units: bigint, limit: {min: bigint, max: bigint}) => bigint} change */
  #changeEach(change) {
    const changed = [...this.limits].map(([name, limit]) => [name, change(this.bets[name] ?? 0n, limit)]);
    this.#change(Object.fromEntries(changed));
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
    return Object.fromEntries(
      Object.entries(bets).filter(([name, units]) => units > 0n && this.#takes(name)),
    );
  }
}

/** @param {bigint} one @param {bigint} other */
export function least(one, other) {
  // biome-ignore lint/complexity/useMathMinMax: Math.min takes no BigInt
  return one < other ? one : other;
}

/** @param {Bets} bets */
export function totalOf(bets) {
  return Object.values(bets).reduce((total, units) => total + units, 0n);
}
