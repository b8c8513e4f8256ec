/** The fields and words that races and giveaways share. */

import { currencyChoice, field, newReference, twoLines } from "../casino/widgets.js";
import { counted, Mistake, money, ordinal } from "../casino/words.js";
import { parseAmount, totalOf } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { pair } from "./browsing.js";
import { input, typedAmount } from "./parts.js";

/** @import { Office } from "./office.js" */
/** @typedef {{currency: string, prizes: string[]}} PrizeTable */

/** @param {PrizeTable} table */
export function prizeTotal({ currency, prizes }) {
  return money(totalOf(prizes.map(parseAmount)), currency);
}

/** @param {PrizeTable} table */
export function prizesCell(table) {
  return twoLines(prizeTotal(table), counted(table.prizes.length, "place"));
}

/** @param {PrizeTable} table */
export function prizeList({ currency, prizes }) {
  const places = prizes.map((prize, index) => `${ordinal(index + 1)}: ${money(prize, currency)}`);
  return element("ul", {}, ...places.map((place) => element("li", {}, place)));
}

/** A name and a prize table. `read` gives them as the API takes them, or throws a `Mistake`. @param {Office} office */
export function prizeFields(office) {
  const name = input({ required: "" });
  const currency = currencyChoice(office.decimals, "USDT");
  const prizes = element("textarea", { rows: 3, required: "" });
  // One for the form's life, so that sending it again after no answer cannot make two.
  const reference = newReference();
  const read = () => {
    const lines = prizes.value.split("\n").filter((line) => line.trim());
    // "500 250 100" would otherwise be read as one prize with its thousands set apart.
    if (lines.some((line) => /\s/.test(line.trim()) || /,\d*,/.test(line)))
      throw new Mistake("Put one prize on each line, with no spaces or thousands' commas in it.");
    const amounts = lines.map((line) => typedAmount(office, line, currency.value));
    return { name: name.value, currency: currency.value, prizes: amounts, reference };
  };
  const fields = [
    pair(field("Name", name), field("Currency", currency)),
    field("Prizes, one on each line, first place first", prizes),
  ];
  return { fields, read };
}

/** What a field for a day or a time holds, read as UTC; null where it is empty. @param {HTMLInputElement} control */
export function typedTime(control) {
  return control.value ? new Date(control.valueAsNumber).toISOString() : null;
}
