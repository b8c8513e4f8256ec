/** Turns the verdicts that stop play into errors, and those into what the journal keeps of them. */

import { Unreadable } from "../fair/json.js";
import { fault } from "./trust-rules/verdicts.js";

/** @import { Verdict } from "./trust-rules/verdicts.js" */
/** @import { SeatState, Stop } from "./types.js" */

const LONGEST_LIST_KEPT = 100;

export class Alarm extends Error {
  /** The fingerprint that going on would pin. @type {string | null} */
  newKey = null;

  /** @param {Verdict} verdict a surprise or a fault @param {unknown[]} lines what was signed @param {unknown} [judged] what the rule was given */
  constructor({ kind, code, message }, lines, judged = null) {
    super(message);
    /** @type {Stop["kind"]} */
    this.kind = kind === "fault" ? "fault" : "surprise";
    this.code = String(code);
    this.lines = lines;
    this.judged = judged;
  }

  /** @param {SeatState | null} state the seat when it was raised @returns {Stop} */
  toStop(state) {
    const { kind, code, message, lines, newKey } = this;
    const judged = JSON.parse(JSON.stringify(this.judged, withoutSeedsAndBulk));
    return { kind, code, message, lines, newKey, seen: { ...accountOf(state), judged } };
  }
}

/** For a house that withholds or garbles what a rule would judge. @param {string} code @param {string} message @param {unknown[]} lines */
export function withheld(code, message, ...lines) {
  return new Alarm(fault(code, message), lines);
}

/** Rethrows what is no fault of the house. @param {unknown} error */
export function asAlarm(error) {
  if (error instanceof Alarm) return error;
  if (!(error instanceof Unreadable)) throw error;
  return withheld("unreadable", `The house's reply breaks the protocol: ${error.message}.`);
}

/**
 * A rule's verdict, with an `alarm` where it stops play.
 * @template Seen @param {(seen: Seen) => Verdict} rule @param {NoInfer<Seen>} seen @param {unknown[]} lines
 */
export function ask(rule, seen, ...lines) {
  const verdict = rule(seen);
  const stopsPlay = verdict.kind === "fault" || verdict.kind === "surprise";
  return { ...verdict, alarm: stopsPlay ? new Alarm(verdict, lines, seen) : null };
}

/** The same, but throws the alarm. @template Seen @param {(seen: Seen) => Verdict} rule @param {NoInfer<Seen>} seen @param {unknown[]} lines */
export function heed(rule, seen, ...lines) {
  const verdict = ask(rule, seen, ...lines);
  if (verdict.alarm) throw verdict.alarm;
  return verdict;
}

/** Evidence is made to be shared, so a seed that the house never had stays out. @param {SeatState | null} state */
export function accountOf(state) {
  const round = state?.round ?? null;
  const isSeedOut = round?.seedSent || round?.cards.length;
  return {
    time: new Date().toJSON(),
    commitment: state?.commitment ?? null,
    offers: state?.offers.map(({ currency, bets }) => ({ currency, bets })) ?? [],
    round: round && { ...round, seed: isSeedOut ? round.seed : "" },
    books: state?.books ?? null,
  };
}

/** @param {string} name @param {unknown} value */
function withoutSeedsAndBulk(name, value) {
  if (name === "seed") return undefined;
  return Array.isArray(value) ? value.slice(-LONGEST_LIST_KEPT) : value;
}
