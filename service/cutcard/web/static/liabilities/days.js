/** One currency over time: what was owed, beside what the wallets were said to hold. */

import { displayAmount, parseSum } from "../fair/amount.js";
import { element, svg, table } from "../ui/dom.js";

/**
 * @typedef {object} Published an item of GET /v1/liabilities/roots
 * @property {{statement: {day: string, currencies: Record<string, {total: string}>}}} root
 * @property {Record<string, {holdings: string | null, time: string}> | null} wallets
 */
/** @typedef {{day: string, owed: bigint, held: bigint | null, reported: string}} Day */

const SIZE = 1000;

/** @param {Published[]} roots newest first @param {string} currency */
export function daysOf(roots, currency) {
  const days = roots.map(({ root: { statement }, wallets }) => {
    const { holdings = null, time = "" } = wallets?.[currency] ?? {};
    const owed = parseSum(statement.currencies[currency]?.total ?? "0");
    return { day: statement.day, owed, held: holdings === null ? null : parseSum(holdings), reported: time };
  });
  const headings = ["Day (UTC)", "Owed to players", "In the wallets", "Difference"];
  const figures = table(`${currency} by day`, headings, days.map(row));
  return days.length > 1 ? [chart([...days].reverse(), currency), figures] : [figures];
}

/** @param {Day} day */
function row({ day, owed, held, reported }) {
  if (held === null) return [day, displayAmount(owed), "Not reported", "Unknown"];
  const asOf = element("small", { class: "muted" }, `as of ${reported.slice(0, 16).replace("T", " ")}`);
  const difference = displayAmount(held - owed, { signed: true });
  return [
    day,
    displayAmount(owed),
    element("span", {}, displayAmount(held), asOf),
    held < owed ? element("strong", { class: "bad" }, `${difference} (short)`) : difference,
  ];
}

/** @param {Day[]} days oldest first @param {string} currency */
function chart(days, currency) {
  const amounts = days.flatMap(({ owed, held }) => [owed, held ?? 0n]);
  const [highest = 0n] = amounts.sort((one, other) => Number(other - one));
  const [first = "", last = ""] = [days[0]?.day, days.at(-1)?.day];
  const span = Date.parse(last) - Date.parse(first) || 1;
  const line = (/** @type {"owed" | "held"} */ name) => {
    const steps = days.map((day, index) => {
      const amount = day[name];
      if (amount === null) return "";
      const x = ((Date.parse(day.day) - Date.parse(first)) * SIZE) / span;
      const y = ((highest - amount) * BigInt(SIZE)) / (highest || 1n);
      // A day with no report breaks the line, and "h0" draws a lone day as a dot.
      return (days[index - 1]?.[name] ?? null) === null ? `M${x},${y}h0` : `L${x},${y}`;
    });
    return svg("path", { class: name, d: steps.join("") });
  };
  const scale = `From ${first} to ${last}, and from 0 to ${displayAmount(highest)} ${currency}.`;
  const box = { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return element(
    "figure",
    {},
    element("figcaption", {}, `Owed (solid) and in the wallets (dotted). ${scale}`),
    svg("svg", box, line("held"), line("owed")),
  );
}
