/**
 * The trust rules: for each moment of play, a pure function from what was seen to a verdict.
 *
 * A rule takes plain JSON, and has no I/O, clock or cryptography. Its caller has the verifier check each statement
 * first, and passes it without its signature. The Python client has the same rules, and one table,
 * `tests/vectors/trust/scenarios.json`, holds both to them.
 */

import { canonical } from "../../fair/encoding.js";

/**
 * A notice is only told. A surprise may be honest, and waits for the player. A fault is never honest.
 * @typedef {{kind: "go-on" | "retry" | "notice" | "surprise" | "fault", code: string | null, message: string}} Verdict
 */

/** @type {Verdict} */
export const GO_ON = { kind: "go-on", code: null, message: "" };

export const retry = verdictOf("retry");
export const notice = verdictOf("notice");
export const surprise = verdictOf("surprise");
export const fault = verdictOf("fault");

/** @param {Verdict["kind"]} kind @returns {(code: string, message: string) => Verdict} */
function verdictOf(kind) {
  return (code, message) => ({ kind, code, message });
}

/** @param {unknown} left @param {unknown} right */
export function same(left, right) {
  return canonical(left) === canonical(right);
}
