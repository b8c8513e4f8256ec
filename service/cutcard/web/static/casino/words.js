/** Tables, amounts and times as people read them, and amounts as people type them. */

import { displayAmount, isAmount, parseAmount } from "../fair/amount.js";
import { isPlay, parseChange } from "../play/ledger.js";

/** @import { LedgerEntry, Table } from "../play/types.js" */

const TABLES = new Map([
  ["three-card", ["Three Card Poker", "The house table: a 9-8-1 Ante bonus, paid even if you fold."]],
  ["three-card-classic", ["Three Card Classic", "The game as casinos deal it, with a 5-4-1 Ante bonus."]],
  ["three-card-ties-win", ["Ties Win", "A tie goes to you, and Pair Plus may stand alone."]],
  ["three-card-mini-royal", ["Mini Royal", "Suited A-K-Q pays 100 to 1 on Pair Plus. Ties go to you."]],
  [
    "three-card-six-bonus",
    ["6 Card Bonus", "Your cards and the dealer's make one hand, for up to 1,000 to 1."],
  ],
  ["red-dog", ["Red Dog", "Two cards up. Will the third fall between them?"]],
]);

/** @param {string} id */
export function tableName(id) {
  return TABLES.get(id)?.[0] ?? id;
}

/** @param {Table} table */
export function tableBlurb({ id, rules }) {
  return (
    TABLES.get(id)?.[1] ??
    `${rules.game === "red-dog" ? "Red Dog" : "Three Card Poker"}, by this house's own rules.`
  );
}

/** @param {bigint | string} amount @param {string} [currency] */
export function money(amount, currency = "", { signed = false } = {}) {
  const units = typeof amount === "string" ? parseChange(amount) : amount;
  return `${displayAmount(units, { signed })} ${currency}`.trim();
}

/** A figure that may have more decimals than an amount, cut short and never rounded up. @param {string} figure @param {number} decimals */
export function cutTo(figure, decimals) {
  const [whole = "", fraction = ""] = figure.split(".");
  const kept = fraction.slice(0, decimals).replace(/0+$/, "");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",").replace("-", "−") + (kept && `.${kept}`);
}

/** A fraction such as "523/16575" to two decimals. @param {string} fraction */
export function percent(fraction) {
  const [top = 0n, bottom = 1n] = fraction.split("/").map(BigInt);
  const hundredths = ((top < 0n ? -top : top) * 20_000n + bottom) / (2n * bottom);
  return `${top < 0n ? "−" : ""}${hundredths / 100n}.${String(hundredths % 100n).padStart(2, "0")}%`;
}

/** @param {string} time */
export function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** What else moved a balance, totalled by cause so that no entry can hide behind later ones. @param {LedgerEntry[]} entries */
export function ledgerNews(entries) {
  /** @type {Map<string, {cause: string, currency: string, units: bigint}>} */
  const totals = new Map();
  for (const entry of entries) {
    const { currency, change } = entry;
    const cause = isPlay(entry) ? "other rounds" : entry.cause;
    const total = totals.get(`${cause} ${currency}`) ?? { cause, currency, units: 0n };
    total.units += parseChange(change.available) + parseChange(change.withdraw_only);
    totals.set(`${cause} ${currency}`, total);
  }
  const moves = [...totals.values()]
    .filter(({ units }) => units !== 0n)
    .map(({ cause, currency, units }) => `${cause} ${money(units, currency, { signed: true })}`);
  return moves.length > 0 ? `Also in your ledger: ${moves.join(", ")}.` : "";
}

/** What a person got wrong; the message tells them. */
export class Mistake extends Error {}

/** A comma is refused, since "1,000" is a thousand to some and one to others. @param {string} typed @param {number} decimals */
export function readTypedAmount(typed, decimals) {
  const [, whole, fraction = ""] = /^(?=\.?\d)0*(\d*)(?:\.(\d*?)0*)?$/.exec(typed.trim()) ?? [];
  const spelt = (whole || "0") + (fraction && `.${fraction}`);
  if (fraction.length > decimals) throw new Mistake(`Use at most ${decimals} decimals; nothing is rounded.`);
  if (whole === undefined || !isAmount(spelt))
    throw new Mistake("Type a plain amount such as 12.5, with no comma.");
  return parseAmount(spelt);
}
