/** What kind of entry one is, and what it does to the player's money. */

import { owed, readFigures } from "./balances.js";

/** @import { Entry, Place } from "../types.js" */
/** @import { Figures } from "./balances.js" */
/** @typedef {Entry & {digest: string, place: Place, figures: Figures, gain: bigint}} Posting `gain` is the rise in what is owed */

const ROUND_CAUSES = ["bet", "raise", "settlement", "void", "expiry"];
const WITHDRAWAL_CAUSES = ["withdrawal", "withdrawal-sent", "withdrawal-release", "withdrawal-reopened"];

/** @param {Entry} entry @param {string} digest @param {Place} place @returns {Posting} */
export function postingOf(entry, digest, place) {
  const figures = readFigures(entry.change);
  return { ...entry, digest, place, figures, gain: owed(figures) };
}

/** @param {Posting} entry */
export function isOfRound({ cause }) {
  return ROUND_CAUSES.includes(cause);
}

/** @param {Posting} entry */
export function isOfWithdrawal({ cause }) {
  return WITHDRAWAL_CAUSES.includes(cause);
}

/** Setting money aside, or freeing it, does not. @param {Posting} entry */
export function movesMoney({ gain, figures }) {
  return gain !== 0n || figures.debt !== 0n;
}
