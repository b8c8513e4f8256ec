/** Money as a BigInt count of 10^-18 coins, in every currency. No amount is ever a Number. */

import { quote, Unreadable } from "./json.js";

const DECIMALS = 18;
const COIN = 10n ** BigInt(DECIMALS);
const SPELLING = /^(?:0|[1-9]\d{0,17})(?:\.\d{0,17}[1-9])?$/;
const SUM_SPELLING = /^(?!-0$)-?(?:0|[1-9]\d{0,29})(?:\.\d{0,17}[1-9])?$/;

/** Whether `text` is an amount as the protocol spells it. @param {string} text */
export function isAmount(text) {
  return SPELLING.test(text);
}

/** @param {string} text */
export function parseAmount(text) {
  if (!isAmount(text)) throw new Unreadable(`${quote(text)} is not an amount`);
  return parseSum(text);
}

/** Whether `text` is a Sum: an amount that may be negative, and larger. @param {string} text */
export function isSum(text) {
  return SUM_SPELLING.test(text);
}

/** @param {string} text */
export function parseSum(text) {
  if (!isSum(text)) throw new Unreadable(`${quote(text)} is not a sum`);
  const [whole = "", fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(DECIMALS, "0"));
}

/** The protocol's spelling, after a "-" where negative. @param {bigint} units @returns {string} */
export function formatAmount(units) {
  if (units < 0n) return `-${formatAmount(-units)}`;
  const fraction = String(units % COIN)
    .padStart(DECIMALS, "0")
    .replace(/0+$/, "");
  return fraction === "" ? String(units / COIN) : `${units / COIN}.${fraction}`;
}

/** For people: thousands grouped, every decimal kept. @param {bigint} units */
export function displayAmount(units, { signed = false } = {}) {
  const grouped = formatAmount(units).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  return signed && units > 0n ? `+${grouped}` : grouped.replace("-", "−");
}

/** @param {bigint[]} amounts */
export function totalOf(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0n);
}

/** The total of a `bets` or `returns` member. @param {Record<string, string>} amounts */
export function sumAmounts(amounts) {
  return totalOf(Object.values(amounts).map(parseAmount));
}
