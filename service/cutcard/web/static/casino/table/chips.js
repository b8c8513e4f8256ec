/** Which chips a table has, how an amount stacks, and how both look. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { element } from "../../ui/dom.js";

const COIN = parseAmount("1");
/** A tray, in ten-thousandths of its largest chip: 0.01, 0.1, 1, 5, 25 and 100 in USDT. */
const TRAY = [1n, 10n, 100n, 500n, 2500n, 10_000n];
const TALLEST_STACK = 6;

/** The chips for an Ante's limits, from low to high. @param {{min: bigint, max: bigint}} limit */
export function chipsFor({ min, max }) {
  const largest = 10n ** BigInt(String(max / 2n).length - 1);
  const above = TRAY.map((share) => (largest * share) / 10_000n).filter((chip) => chip > min && chip <= max);
  return [min, ...above.slice(1 - TRAY.length)];
}

/** The fewest chips, from high to low; what no chip fits is one odd chip on top. @param {bigint} amount @param {bigint[]} chips */
export function stackOf(amount, chips) {
  const stack = [];
  let rest = amount;
  for (const chip of [...chips].reverse()) {
    for (; rest >= chip; rest -= chip) stack.push(chip);
  }
  return rest > 0n ? [...stack, rest] : stack;
}

/** @param {bigint} value @param {bigint[]} chips */
export function chipView(value, chips) {
  const label =
    value >= 1000n * COIN ? `${formatAmount(value / 1000n)}K` : formatAmount(value).replace(/^0\./, ".");
  const colour = chips.includes(value) ? chips.length - chips.indexOf(value) : 0;
  const text = label.length > 6 ? "…" : label;
  return element(
    "span",
    { class: `chip chip-${colour}`, "data-length": text.length, "aria-hidden": "true" },
    element("span", {}, text),
  );
}

/** @param {bigint} amount @param {bigint[]} chips */
export function stackView(amount, chips) {
  const stack = stackOf(amount, chips);
  const shown =
    stack.length > TALLEST_STACK ? [...stack.slice(0, TALLEST_STACK - 1), ...stack.slice(-1)] : stack;
  return shown.map((value, height) => {
    const chip = chipView(value, chips);
    chip.style.setProperty("--height", String(height));
    return chip;
  });
}
