/** The player's running result, drawn against what the odds expect of the same bets. */

import { parseAmount, sumAmounts } from "../../fair/amount.js";
import { openingBets } from "../../fair/settle.js";
import { element, svg } from "../../ui/dom.js";
import { note, panel, valued } from "../widgets.js";
import { counted, money } from "../words.js";

/** @import { Amounts } from "../../fair/types.js" */
/** @import { Round } from "../../play/types.js" */
/** @import { Visit } from "../router.js" */

const SIZE = 1000;
const EXPECTED_DIGITS = 3;

/** @param {{bets: Amounts, returns: Amounts | null}} round */
export function netOf({ bets, returns }) {
  return sumAmounts(returns ?? bets) - sumAmounts(bets);
}

/**
 * Coins cannot be added up, so it draws one: `preferred` where that was played, else the latest.
 * @param {Visit} visit @param {Round[]} rounds newest first @param {string} preferred
 */
export function resultsChart({ house, player }, rounds, preferred) {
  const edges = new Map(house.tables.map((table) => [table.id, table.house_edge]));
  const settled = rounds.filter(({ state, table }) => state === "settled" && edges.has(table));
  const currency = (settled.find((round) => round.currency === preferred) ?? settled[0])?.currency;
  if (!currency) return null;
  const played = settled.filter((round) => round.currency === currency).reverse();
  const actual = runningTotals(played.map(netOf));
  const expected = runningTotals(played.map((round) => expectedNet(round, edges.get(round.table) ?? {})));
  const total = (/** @type {string} */ line, /** @type {string} */ label, /** @type {bigint} */ units) =>
    element(
      "div",
      {},
      element("dt", { class: line }, label),
      element("dd", {}, valued(player.purse, units, currency, { signed: true })),
    );
  return panel(
    "You and the odds",
    element(
      "dl",
      { class: "legend" },
      total("actual", "Your result", actual.at(-1) ?? 0n),
      total("expected", "The odds expect", roughly(expected.at(-1) ?? 0n)),
    ),
    plot(actual, expected),
    note(
      `${counted(played.length, "settled round")} in ${currency}, oldest first. The odds are the house edge on each bet, under best play. Luck swings a short run far to either side, and past hands say nothing of the next.`,
    ),
  );
}

/** An edge is per opening bet: the Ante's allows for the Play bet or Raise. @param {Round} round @param {Record<string, string>} edges */
function expectedNet({ bets }, edges) {
  return Object.entries(openingBets(bets)).reduce((net, [name, amount]) => {
    const [top = 0n, bottom = 1n] = (edges[name] ?? "0").split("/").map(BigInt);
    return net - (parseAmount(amount) * top) / bottom;
  }, 0n);
}

/** From zero, before the first round. @param {bigint[]} changes */
function runningTotals(changes) {
  let total = 0n;
  return [0n, ...changes].map((change) => {
    total += change;
    return total;
  });
}

/** An expectation has no end of decimals. @param {bigint} units */
function roughly(units) {
  const size = units < 0n ? -units : units;
  const step = 10n ** BigInt(Math.max(String(size).length - EXPECTED_DIGITS, 0));
  return ((size + step / 2n) / step) * (units < 0n ? -step : step);
}

/** The lines stretch to fit, so the scale's labels are text beside them. @param {bigint[]} actual @param {bigint[]} expected */
function plot(actual, expected) {
  const sorted = [...actual, ...expected].sort((one, other) => Number(one - other));
  const [low = 0n, high = 0n] = [sorted[0], sorted.at(-1)];
  const line = (/** @type {string} */ name, /** @type {bigint[]} */ totals) => {
    const points = totals.map(
      (total, index) =>
        `${(index * SIZE) / (totals.length - 1)},${((high - total) * BigInt(SIZE)) / (high - low || 1n)}`,
    );
    return svg("polyline", { class: name, points: points.join(" ") });
  };
  const label = (/** @type {bigint} */ units) =>
    element("small", {}, money(roughly(units), "", { signed: true }));
  const lines = [line("zero", [0n, 0n]), line("expected", expected), line("actual", actual)];
  return element(
    "div",
    { class: "chart", role: "img", "aria-label": "Your running result, and the one that the odds expect" },
    element("div", {}, label(high), label(low)),
    svg("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" }, ...lines),
  );
}
