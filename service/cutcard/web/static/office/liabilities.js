/** What the house owes, beside what its wallets hold. */

import { twoLines } from "../casino/widgets.js";
import { counted, money } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { badge, records } from "./parts.js";

/** @import { Row } from "./figures.js" */
/** @typedef {{liabilities: Record<string, Row>, cover: Record<string, Row>}} Liabilities */

/** @param {Liabilities} report */
export function coverView({ liabilities, cover }) {
  const rows = Object.entries(liabilities)
    .map(([currency, { total }]) => ({ currency, total, held: cover[currency] }))
    .filter(({ total, held }) => total !== "0" || held);
  return records(
    "Liabilities and wallets",
    [
      ["Coin", ({ currency }) => currency],
      ["Owed to players", ({ total }) => money(total), "figure"],
      ["In the wallets", ({ held }) => (held ? holdings(held) : muted("Not reported")), "figure"],
      ["Surplus", ({ held }) => (held?.surplus ? surplus(held) : muted("Unknown")), "figure"],
      ["Cover", ({ held }) => verdict(held?.covered ?? null), "figure"],
    ],
    rows,
    "The house owes nothing.",
  );
}

/** @param {Row} held */
function holdings({ holdings: amount, age_seconds: age, unreported_networks: missing }) {
  if (amount === null) return "A node did not answer";
  const minutes = Math.floor(age / 60);
  const ago = minutes < 120 ? counted(minutes, "minute") : counted(Math.floor(minutes / 60), "hour");
  return twoLines(
    money(amount),
    minutes > 0 && `${ago} ago`,
    missing.length > 0 && `without ${missing.join(", ")}`,
  );
}

/** @param {Row} held */
function surplus({ surplus: amount, uncredited }) {
  return twoLines(
    money(amount, "", { signed: true }),
    uncredited !== "0" && `after ${money(uncredited)} uncredited`,
  );
}

/** @param {boolean | null} isCovered */
function verdict(isCovered) {
  if (isCovered === null) return muted("Unknown");
  return isCovered ? badge("Covered", "good") : badge("Short", "bad");
}

/** @param {string} text */
function muted(text) {
  return element("span", { class: "muted" }, text);
}
