/** The paytables that are printed on the felt, and the rows of them that a round hit. */

import { parseAmount } from "../../fair/amount.js";
import { categoryName, sixCardCategory, threeCardHand } from "../../fair/hands.js";
import { redDogMultiple, spreadOf } from "../../fair/red-dog.js";
import { element } from "../../ui/dom.js";
import { betName } from "../../ui/round.js";

/** @import { Amounts, RedDogRules, Rules } from "../../fair/types.js" */

/** @param {Rules} rules */
export function paytables(rules) {
  if (rules.game === "red-dog") {
    const last = rules.spread.length;
    /** @type {[string, string, number][]} */
    const spreads = rules.spread.map((odds, index) => [
      `${index + 1}`,
      `Spread ${index + 1}${index + 1 === last ? "+" : ""}`,
      odds,
    ]);
    return [
      paytable("spread", "Between", spreads),
      paytable("pair", "On a pair", [["trips", "Three of a kind", rules.three_of_a_kind]]),
    ];
  }
  return /** @type {const} */ (["ante_bonus", "pair_plus", "six_card"]).flatMap((name) => {
    const rows = Object.entries(rules[name] ?? {}).sort(([, left], [, right]) => right - left);
    return rows.length > 0
      ? paytable(
          name,
          betName(name),
          rows.map(([row, odds]) => [row, categoryName(row), odds]),
        )
      : [];
  });
}

/** The rows that paid, each as its `data-row`. @param {Rules} rules @param {string[]} cards @param {Amounts | null} returns */
export function rowsHit(rules, cards, returns) {
  const paid = (/** @type {string} */ name) => parseAmount(returns?.[name] ?? "0") > 0n;
  if (cards.length === 0) return [];
  if (rules.game === "red-dog") {
    const spread = spreadOf(cards);
    if (!returns || cards.length < 3 || redDogMultiple(rules, cards) <= 1n) return [];
    return [spread < 0 ? "pair trips" : spreadRow(rules, spread)];
  }
  const hand = threeCardHand(cards.slice(0, 3));
  const own = /** @type {const} */ (["ante_bonus", "pair_plus"])
    .filter(paid)
    .map((name) => `${name} ${hand.miniRoyal && rules[name]?.mini_royal ? "mini_royal" : hand.category}`);
  return paid("six_card") ? [...own, `six_card ${sixCardCategory(cards)}`] : own;
}

/** The row that an undecided hand plays for. @param {Rules} rules @param {string[]} cards */
export function rowAtStake(rules, cards) {
  return rules.game === "red-dog" ? spreadRow(rules, spreadOf(cards)) : null;
}

/** @param {RedDogRules} rules @param {number} spread */
function spreadRow(rules, spread) {
  return `spread ${Math.min(spread, rules.spread.length)}`;
}

/** @param {string} name @param {string} caption @param {[row: string, label: string, odds: number][]} rows */
function paytable(name, caption, rows) {
  const body = rows.map(([row, label, odds]) =>
    element(
      "tr",
      { "data-row": `${name} ${row}` },
      element("th", { scope: "row" }, label),
      element("td", {}, `${odds}`, element("span", { class: "to-one" }, " to 1")),
    ),
  );
  return element(
    "table",
    { class: "paytable" },
    element("caption", {}, caption),
    element("tbody", {}, ...body),
  );
}
