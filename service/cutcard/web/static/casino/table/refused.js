/** Why the house turned a step down, in a player's words and by the player's clock. */

import { parseAmount } from "../../fair/amount.js";
import { Refusal } from "../../play/api.js";
import { explain } from "../widgets.js";
import { counted, money, until, when } from "../words.js";

/** @import { Player } from "../house.js" */

/**
 * @typedef {{set_by: string, kind: string, period: string, currency: string, remaining: string, resets: string}} Limit
 * @typedef {{limits: Limit[], cool_off_until: string | null, self_exclusion_until: string | null}} Protection
 */

const PERIODS = new Map([
  ["day", "daily"],
  ["week", "weekly"],
  ["month", "monthly"],
]);

/** @param {unknown} error @param {Player} player @param {bigint} stake all that the step would have put at risk */
export async function whyRefused(error, { api, purse }, stake) {
  if (!(error instanceof Refusal && ["player-limit", "account-restricted"].includes(error.code)))
    return explain(error);
  if (error.wait > 0) return `Rounds have a set pace. You can bet again in ${seconds(error.wait)}.`;
  /** @type {Protection} */
  const protection = await api.get("limits");
  const reason =
    error.code === "player-limit" ? limitMet(protection, purse.currency, stake) : breakTaken(protection);
  return reason ?? explain(error);
}

/** @param {number} milliseconds */
export function seconds(milliseconds) {
  return counted(Math.ceil(milliseconds / 1000), "second");
}

/** Of several, the one that lasts longest. @param {Protection} protection @param {string} currency @param {bigint} stake */
function limitMet({ limits }, currency, stake) {
  const [limit] = limits
    .filter((each) => each.currency === currency && each.kind !== "deposit")
    .filter(({ remaining }) => parseAmount(remaining) < stake)
    .sort((left, right) => Date.parse(right.resets) - Date.parse(left.resets));
  if (!limit) return null;
  const name = `${limit.set_by === "player" ? "Your" : "The house's"} ${PERIODS.get(limit.period)} ${limit.kind} limit`;
  const left = `${money(limit.remaining, currency)} until ${when(limit.resets)}`;
  return `${name} in ${currency} leaves ${left}, and this needs ${money(stake)}.`;
}

/** @param {Protection} protection */
function breakTaken({ cool_off_until: coolOff, self_exclusion_until: exclusion }) {
  const [end] = [coolOff, exclusion]
    .filter((time) => time !== null)
    .sort()
    .reverse();
  if (!end) return null;
  return `You are ${end === exclusion ? "excluded from play" : "on a break"} ${until(end)}. You can still withdraw.`;
}
