/** What a refusal says of the house. */

import { parseAmount } from "../fair/amount.js";
import { fault, surprise } from "./alarm.js";
import { Refusal } from "./api.js";

/** @import { Balance, Decision } from "./types.js" */

const ABOUT_THE_KEY = ["unauthorized", "forbidden"];
const EXCUSES_FOR_A_RAISE = ["player-limit", "account-restricted", "insufficient-funds"];

/**
 * A key is checked first, so its refusal says nothing of an earlier attempt that went unanswered.
 * @param {unknown} error @returns {error is Refusal}
 */
export function isConclusive(error) {
  return error instanceof Refusal && !ABOUT_THE_KEY.includes(error.code);
}

/**
 * For a round that is still open. The house knows the next card, so it may refuse a decision only for a reason
 * that the player can see too. `null` where it gave one.
 * @param {Refusal} refusal @param {Decision} decision @param {Balance} balance
 */
export function alarmAtRefusal({ code, message }, { action, amount }, { available }) {
  if (amount === undefined || !EXCUSES_FOR_A_RAISE.includes(code)) {
    return fault(
      "decision-refused",
      `The house offered you a ${action}, and refused it (${code}): ${message}`,
    );
  }
  if (code !== "insufficient-funds" || parseAmount(available) < parseAmount(amount)) return null;
  const text = `A raise of ${amount} was refused for lack of funds, yet ${available} is available. Unless that has only just come, the refusal was false.`;
  return surprise("raise-refused", text);
}
