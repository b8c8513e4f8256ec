/** What the player may do with the chips as things stand, and the line that says why not. */

import { parseAmount } from "../../fair/amount.js";
import { openingBets } from "../../fair/settle.js";
import { readTypedAmount } from "../typed-amount.js";
import { Mistake, money } from "../words.js";
import { totalOf } from "./layout.js";

/** @import { SeatState } from "../../play/types.js" */
/** @import { Command } from "./controls.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{enabled: Partial<Record<Command, boolean>>, hint: string, isObjection: boolean}} Options */

/** The opening bets of the seat's last hand, if it was in this currency. @param {SeatState | null} state @param {string} currency */
export function lastBets(state, currency) {
  const record = state?.recent
    .map((proof) => proof.record)
    .filter(({ ending }) => ending !== "reshuffled")
    .at(-1);
  return record?.currency === currency ? openingBets(record.bets) : {};
}

/** @param {Layout} layout @param {Scene} scene @param {SeatState | null} state @param {bigint} available @param {boolean} isClosed @returns {Options} */
export function bettingOptions(layout, scene, state, available, isClosed) {
  const objectTo = (/** @type {Layout["bets"]} */ bets) =>
    isClosed ? "This table is closed to new bets." : layout.objection(bets, available);
  const canRepeat = (/** @type {bigint} */ times) =>
    !objectTo(layout.repeat(lastBets(state, layout.currency), times));
  const objection = objectTo(layout.bets);
  const enabled = {
    undo: layout.canUndo,
    double: !layout.isEmpty,
    clearAll: !layout.isEmpty,
    shuffle: true,
    pairPlus: true,
    newGame: scene.phase === "ended",
    rebet: canRepeat(1n),
    rebetDouble: canRepeat(2n),
    deal: !objection,
  };
  return {
    enabled,
    hint: objection ?? `Total bet ${money(totalOf(layout.bets), layout.currency)}`,
    isObjection: !!objection && !layout.isEmpty,
  };
}

/** @param {Scene} scene @returns {Options} */
export function threeCardOptions({ bets, currency }) {
  const hint = `Play bets another ${money(bets.ante ?? "0", String(currency))}, which is held for you.`;
  return { enabled: { play: true, fold: true }, hint, isObjection: false };
}

/** @param {Scene} scene @param {string} typed @param {number} decimals @param {bigint} available @returns {Options} */
export function redDogOptions({ bets, currency }, typed, decimals, available) {
  const ante = parseAmount(bets.ante ?? "0");
  const range = `Raise by up to your Ante, ${money(ante, String(currency))}.`;
  try {
    const raise = readTypedAmount(typed, decimals);
    if (raise === 0n || raise > ante) throw new Mistake(range);
    if (raise > available)
      throw new Mistake(`Your balance covers a raise of ${money(available, String(currency))} at most.`);
    return { enabled: { raise: true, call: true }, hint: range, isObjection: false };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return { enabled: { call: true }, hint: error.message, isObjection: true };
  }
}
