/** Amounts as people type them, and what they are worth in dollars. */

import { displayAmount, isAmount, parseAmount } from "../fair/amount.js";
import { Mistake } from "./words.js";

const COIN = parseAmount("1");
const CENT = parseAmount("0.01");
const AMBIGUOUS = /^([1-9]\d{0,2}),(\d{3})$/;
const PLAIN = /^(?<whole>\d*)(?:[.,](?<fraction>\d*))?$/;
/** Thousands set apart by one mark throughout, and any decimals by another. */
const GROUPED = /^(?<whole>[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](?<fraction>\d*))?$/;

/**
 * A lone point or comma marks the decimals, except that "1,000" is a thousand to some and one to others.
 * Throws a `Mistake` that says what to put right. Zero is an amount.
 * @param {string} typed @param {number} decimals
 */
export function readTypedAmount(typed, decimals) {
  const text = typed.normalize("NFKC").trim();
  const [, before, after] = AMBIGUOUS.exec(text) ?? [];
  if (before) {
    const small = `${before}.${after}`.replace(/\.?0+$/, "");
    throw new Mistake(`${text} could mean ${before}${after} or ${small}. Type the one that you mean.`);
  }
  const parts = /\d/.test(text) && (PLAIN.exec(text) ?? GROUPED.exec(text))?.groups;
  if (!parts) throw new Mistake("Type an amount in digits, such as 12.5.");
  const whole = (parts.whole ?? "").replace(/\D/g, "").replace(/^0+/, "") || "0";
  const fraction = (parts.fraction ?? "").replace(/0+$/, "");
  if (fraction.length > decimals) throw new Mistake(`Use at most ${decimals} decimals; nothing is rounded.`);
  const spelt = whole + (fraction && `.${fraction}`);
  if (!isAmount(spelt)) throw new Mistake("That amount is too large.");
  return parseAmount(spelt);
}

/** Such as "≈ $1,234.50", to the nearest cent; empty where there is no rate. @param {bigint} units @param {string} [rate] dollars for one coin */
export function inDollars(units, rate) {
  if (rate === undefined) return "";
  const worth = ((units < 0n ? -units : units) * parseAmount(rate)) / COIN;
  const cents = (worth + CENT / 2n) / CENT;
  if (cents === 0n && units !== 0n) return "under $0.01";
  const figure = `${displayAmount((cents / 100n) * COIN)}.${String(cents % 100n).padStart(2, "0")}`;
  return `≈ ${units < 0n ? "−" : ""}$${figure}`;
}

/** In units, or `null` where there is none. @param {string[]} amounts */
export function smallest(amounts) {
  return amounts.map((amount) => parseAmount(amount)).sort((one, other) => Number(one - other))[0] ?? null;
}
