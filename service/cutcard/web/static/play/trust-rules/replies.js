/** Rules for a request that did not succeed, and for a statement that did not verify. */

import { parseAmount } from "../../fair/amount.js";
import { isSigned, isTooLateForSeed, TOO_LATE } from "./rounds.js";
import { fault, notice, retry, surprise } from "./verdicts.js";

/** @import { Wager } from "./rounds.js" */

/** The house gives these before it looks for a repeat, so an earlier attempt may still have succeeded. */
export const ABOUT_THE_API_KEY = ["unauthorized", "forbidden"];

/**
 * Only the house's own refusal counts as one. A firewall or a proxy may have sent anything else.
 * @param {{status: number, content_type: string | null, body: any}} seen
 */
export function judgeReply({ status, content_type: contentType, body }) {
  const isRefusal = status >= 400 && status < 500 && status !== 408 && status !== 429;
  const isProblem = contentType?.split(";")[0]?.trim().toLowerCase() === "application/problem+json";
  const hasReason = typeof body?.code === "string" && typeof body.detail === "string";
  return isRefusal && isProblem && hasReason
    ? notice("refused", body.detail)
    : retry("no-answer", `Status ${status} is no refusal by the house.`);
}

/** @param {{code: string, published: boolean}} seen `published`: the house lists the signer, as it does after a leak */
export function judgeFailedCheck({ code, published }) {
  if (code !== "untrusted-key" || !published) return fault(code, "A check failed");
  return surprise(
    code,
    "The house signs with a new key, as it must when its old one has leaked. Go on only if the operator has announced this fingerprint somewhere else",
  );
}

/**
 * By now the house knows the cards, so it may refuse only for a reason that we can see too.
 * @param {{step: "seed" | "decision", code: string, wager: Wager, state: string | null, available: string | null,
 *   now: number}} seen `state` and `available` are from the round, as looked up afterwards
 */
export function judgeRefusal({ step, code, wager, state, available, now }) {
  if (ABOUT_THE_API_KEY.includes(code)) return notice("key-refused", "The house does not take this API key.");
  if (state !== (step === "seed" ? "sealed" : "open")) return notice("moved-on", "The round had moved on.");
  if (step === "seed") {
    if (isTooLateForSeed(wager, now)) return TOO_LATE;
    return fault("seed", `The house could see the cards, and refused to deal them (${code}).`);
  }
  if (!excuses(wager).includes(code)) {
    return fault("decision", `The house offered you a ${wager.decision}, and refused it (${code}).`);
  }
  if (code === "insufficient-funds" && parseAmount(available ?? "0") >= parseAmount(wager.raised ?? "0")) {
    return surprise(
      "refused",
      `A raise of ${wager.raised} was refused for lack of funds, yet ${available} is available. Unless that has only just come, the refusal was false.`,
    );
  }
  return notice("refused", "The raise was refused. Call, or raise less.");
}

/** @param {Wager} wager */
function excuses(wager) {
  if (isSigned(wager) || wager.raised === null) return [];
  // Part of the Ante may be finer than its currency.
  const isPartial = wager.raised !== wager.bets.ante;
  return ["player-limit", "insufficient-funds", ...(isPartial ? ["invalid-request"] : [])];
}
