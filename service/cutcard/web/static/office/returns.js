/** Each table's actual return, within the band that chance allows it. */

import { note, twoLines } from "../casino/widgets.js";
import { counted, tableName } from "../casino/words.js";
import { element, svg } from "../ui/dom.js";
import { showCount } from "./figures.js";
import { badge, records } from "./parts.js";

/**
 * @typedef {{table: string, currency: string | null, bets: number, actual_return: number,
 *   theoretical_return: number, low: number, high: number, alarm: string | null}} TableReturn
 */

/** In percent of the gauge's width. */
const BAND = { start: 20, width: 60 };

/** @param {TableReturn[]} tables */
export function returnsView(tables) {
  const list = records(
    "Returns",
    [
      [
        "Table",
        (row) =>
          twoLines(
            tableName(row.table),
            `${counted(showCount(row.bets), "bet")}${row.currency ? ` in ${row.currency}` : ""}`,
          ),
      ],
      ["Actual", (row) => percent(row.actual_return), "figure"],
      ["Theory", (row) => percent(row.theoretical_return), "figure"],
      ["Expected band", gauge],
      ["Verdict", verdict, "figure"],
    ],
    tables,
    "No round has been played yet.",
  );
  const text =
    "What players got back, over all time. The band is three standard deviations wide on each side. Poor play can fall below it, and one long shot in few bets can pass above.";
  return [list, tables.length > 0 && note(text)];
}

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(2).replace("-", "−")}%`;
}

/** @param {TableReturn} row */
function verdict({ actual_return: actual, low, high, alarm }) {
  if (alarm) return badge(`Alarm: ${alarm}`, "bad");
  if (actual > high) return badge("Above", "warn");
  return actual < low ? badge("Below", "warn") : badge("Within", "good");
}

/** @param {TableReturn} row */
function gauge({ actual_return: actual, low, high }) {
  const placeOf = (/** @type {number} */ share) =>
    BAND.start + (BAND.width * (share - low)) / (high - low || 1);
  // Over few bets the band reaches below zero, where no return can be.
  const least = Math.max(low, 0);
  const band = { x: `${placeOf(least)}%`, width: `${placeOf(high) - placeOf(least)}%` };
  const picture = svg(
    "svg",
    { "aria-hidden": "true" },
    svg("rect", { class: "track", y: 7, width: "100%", height: 2 }),
    svg("rect", { class: "band", ...band, y: 2, height: 12, rx: 6 }),
    svg("rect", { class: "theory", x: "50%", y: 2, width: 1, height: 12 }),
    svg("circle", { cx: `${Math.min(Math.max(placeOf(actual), 3), 97)}%`, cy: 8, r: 5 }),
  );
  return element(
    "span",
    { class: "gauge" },
    picture,
    element("small", {}, `${percent(least)} to ${percent(high)}`),
  );
}
