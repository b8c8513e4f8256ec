/** Why each control cannot be used as things stand, and the line under the felt that says so. */

import { parseAmount } from "../../fair/amount.js";
import { openingBets } from "../../fair/settle.js";
import { betName } from "../../ui/round.js";
import { readTypedAmount } from "../typed-amount.js";
import { Mistake, money } from "../words.js";

/** @import { SeatState } from "../../play/types.js" */
/** @import { Command } from "./controls.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */

/**
 * `null` is no objection, and `otherwise` stands for every command that `to` leaves out. `foremost` are those that the
 * player is told of without asking.
 * @typedef {{to: Partial<Record<Command, string | null>>, otherwise: string, foremost: string[]}} Objections
 */

const NO_CHIPS = "There are no chips on the felt.";

/** Nothing can be done, for this one reason. @param {string} reason @returns {Objections} */
export function toEverything(reason) {
  return { to: {}, otherwise: reason, foremost: [] };
}

/** The opening bets of the seat's last hand, if it was in this currency. @param {SeatState | null} state @param {string} currency */
export function lastBets(state, currency) {
  const record = state?.recent
    .map((proof) => proof.record)
    .filter(({ ending }) => ending !== "reshuffled")
    .at(-1);
  return record?.currency === currency ? openingBets(record.bets) : {};
}

/**
 * @param {Layout} layout
 * @param {{scene: Scene, state: SeatState | null, available: bigint, isClosed: boolean, typo: string | null}} facts
 * @returns {Objections}
 */
export function whileBetting(layout, { scene, state, available, isClosed, typo }) {
  const closed = isClosed ? "This table is closed to new bets." : null;
  const last = lastBets(state, layout.currency);
  const hasLast = Object.keys(last).length > 0;
  const toRepeating = (/** @type {bigint} */ times) =>
    hasLast
      ? (closed ?? layout.objection(layout.repeat(last, times), available))
      : `You have no ${layout.currency} bet here to repeat yet.`;
  const deal = closed ?? typo ?? layout.objection(layout.bets, available);
  const [rebet, rebetDouble] = [toRepeating(1n), toRepeating(2n)];
  const toChips = layout.isEmpty ? NO_CHIPS : null;
  const to = {
    undo: layout.canUndo ? null : "There is nothing to undo.",
    halve: toChips,
    double: toChips,
    most: layout.most(available) > 0n ? null : `Your balance covers no ${betName(layout.chosen)} here.`,
    clearAll: layout.hasChipsAside ? null : toChips,
    shuffle: null,
    pairPlus: null,
    newGame: scene.phase === "ended" ? null : "There is no hand to clear away.",
    rebet,
    rebetDouble,
    deal,
    autoPlay: deal,
  };
  const repeating = rebet ? `Re-bet: ${rebet}` : rebetDouble && `Re-bet ×2: ${rebetDouble}`;
  const isDealsAlone = !hasLast || closed || typo || (deal && !layout.isEmpty);
  const foremost = [deal, isDealsAlone ? null : repeating].filter((reason) => reason !== null);
  return { to, otherwise: "Deal a hand first.", foremost };
}

/** @param {Scene} scene @param {{typed: string, decimals: number, available: bigint} | null} raise in Red Dog @returns {Objections} */
export function whileDeciding(scene, raise) {
  const otherwise = "Finish this hand first.";
  if (!raise) return { to: { play: null, fold: null }, otherwise, foremost: [] };
  const objection = toRaise(scene, raise);
  return { to: { call: null, raise: objection }, otherwise, foremost: objection ? [objection] : [] };
}

/** @param {Scene} scene @param {{typed: string, decimals: number, available: bigint}} raise */
function toRaise({ bets, currency, reserved }, { typed, decimals, available }) {
  const ante = parseAmount(bets.ante ?? "0");
  if (reserved === "0") return "Your balance or limits left nothing to raise with.";
  try {
    const raise = readTypedAmount(typed, decimals);
    if (raise === 0n || raise > ante) return `Raise by up to your Ante, ${money(ante, String(currency))}.`;
    if (raise <= (reserved ? parseAmount(reserved) : available)) return null;
    if (reserved)
      return `Raise by up to ${money(reserved, String(currency))}, which is all that could be held.`;
    return `Your balance covers a raise of ${money(available, String(currency))} at most.`;
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return error.message;
  }
}
