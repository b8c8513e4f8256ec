/** The line under the felt. Reasons for a greyed control come first, so that no other note can hide them. */

import { parseAmount } from "../../fair/amount.js";
import { categoryName } from "../../fair/hands.js";
import { element } from "../../ui/dom.js";
import { money } from "../words.js";
import { totalOf } from "./layout.js";

/** @import { Decision } from "../../play/types.js" */
/** @import { Purse } from "../purse.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */

/** What the next step stakes. @param {Scene} scene @param {Layout} layout @param {Purse} purse @param {Decision | null} advice */
export function stakeLine({ phase, bets, rows, reserved }, layout, purse, advice) {
  const priced = (/** @type {bigint} */ units) => {
    const dollars = purse.inDollars(units);
    return money(units, layout.currency) + (dollars && ` (${dollars})`);
  };
  if (phase !== "deciding") return layout.isEmpty ? "" : `Total bet ${priced(totalOf(layout.bets))}`;
  const ante = priced(parseAmount(bets.ante ?? "0"));
  const raise = reserved
    ? `Raise by up to ${priced(parseAmount(reserved))}, which is held for you.`
    : `Raise by up to your Ante, ${ante}.`;
  const stake = rows.length === 1 ? raise : `Play bets another ${ante}, which is held for you.`;
  return advice ? `Best play: ${categoryName(advice.action)}. ${stake}` : stake;
}

/** The stake gives way to anything else. @param {HTMLElement} node @param {{reasons: string[], notes: string[], stake: string}} parts */
export function showHint(node, { reasons, notes, stake }) {
  const [warning, rest] = [reasons.join(" "), notes.filter(Boolean).join(" ") || stake];
  const gap = warning && rest && " ";
  // A screen reader would speak the same words again.
  if (node.textContent === warning + gap + rest) return;
  const parts = [element("span", { class: "warn" }, warning), gap, element("span", { class: "note" }, rest)];
  node.replaceChildren(element("span", {}, ...parts));
}
