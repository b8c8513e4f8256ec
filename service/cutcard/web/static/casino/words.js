/** Tables, amounts, times and the ledger's causes as people read them. */

import { displayAmount } from "../fair/amount.js";
import { isPlay, parseChange } from "../play/ledger.js";

/** @import { LedgerEntry, Table } from "../play/types.js" */

export const DAY_MS = 24 * 3_600_000;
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

const CAUSES = new Map([
  ["settlement", "Round's end"],
  ["void", "Voided round"],
  ["expiry", "Expired round"],
  ["reversal", "Reversed round"],
  ["grant", "Play money"],
  ["withdrawal", "Withdrawal requested"],
  ["withdrawal-release", "Withdrawal returned"],
  ["deposit-reversal", "Reversed deposit"],
  ["restore-shortfall", "Correction after a restore"],
]);
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES = new Map([
  ["one", "st"],
  ["two", "nd"],
  ["few", "rd"],
]);
const API_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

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

/** Such as "$8.50", never rounded up. @param {string} figure */
export function dollars(figure) {
  const [whole, cents = ""] = cutTo(figure, 2).split(".");
  return `$${whole}.${cents.padEnd(2, "0")}`;
}

/** Such as "1 round" or "2 rounds". @param {number | string} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${`${count}` === "1" ? "" : "s"}`;
}

/** @param {number} place */
export function ordinal(place) {
  return `${place}${SUFFIXES.get(ORDINALS.select(place)) ?? "th"}`;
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

/** An exclusion's end, which is in the year 9999 where it has none. @param {string} time */
export function until(time) {
  return time.startsWith("9999") ? "for good" : `until ${when(time)}`;
}

/** @param {string} message from the API */
export function withLocalTimes(message) {
  return message.replace(/until 9999\S*Z/, "for good").replace(API_TIME, when);
}

/** @param {string} time */
export function utcDay(time) {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
}

/** Such as "2 days 03:04:05", by this device's clock. @param {string} time */
export function timeLeft(time) {
  const left = Math.max(Date.parse(time) - Date.now(), 0);
  const days = Math.floor(left / DAY_MS);
  return (days > 0 ? `${counted(days, "day")} ` : "") + new Date(left).toISOString().slice(11, 19);
}

/** @param {string} kind of a prize */
export function promotionName(kind) {
  return kind === "race" ? "Bet Race" : "giveaway";
}

/** @param {string} cause of a ledger entry */
export function causeName(cause) {
  return CAUSES.get(cause) ?? capitalised(cause.replaceAll("-", " "));
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What else moved a balance, totalled by cause so that no entry can hide behind later ones. @param {LedgerEntry[]} entries */
export function ledgerNews(entries) {
  /** @type {Map<string, {cause: string, label: string, units: bigint}>} */
  const totals = new Map();
  for (const entry of entries) {
    const name = isPlay(entry) ? "other rounds" : causeName(entry.cause).toLowerCase();
    const cause = entry.reason && !isPlay(entry) ? `${name} (${entry.reason})` : name;
    const changes = new Map([
      [entry.currency, entry.change.available],
      [`${entry.currency} (withdraw only)`, entry.change.withdraw_only],
    ]);
    for (const [label, change] of changes) {
      const total = totals.get(`${cause} ${label}`) ?? { cause, label, units: 0n };
      total.units += parseChange(change);
      totals.set(`${cause} ${label}`, total);
    }
  }
  const moves = [...totals.values()]
    .filter(({ units }) => units !== 0n)
    .map(({ cause, label, units }) => `${cause} ${money(units, label, { signed: true })}`);
  return moves.length > 0 ? `Also in your ledger: ${moves.join(", ")}.` : "";
}

/** What a person got wrong; the message tells them. */
export class Mistake extends Error {}
