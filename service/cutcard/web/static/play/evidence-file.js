/** A stop as one JSON Lines file that both verifiers read. It holds what bears on the stop, and no other round. */

import { judge } from "../fair/history.js";
import { KeyRing } from "../fair/keys.js";
import { accountOf } from "./alarm.js";
import { jsonLines } from "./journal.js";

/** @import { Relay } from "../fair/types.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Trust } from "./trust.js" */
/** @import { SeatState, Stop } from "./types.js" */

/** @param {Trust} trust @param {Journal} journal @param {Stop} stop */
export async function evidenceFile(trust, journal, stop) {
  const { code, message, seen } = stop;
  const { commitment, round } = seen;
  const own = [await journal.account(), commitment, round?.bet, round?.acceptance, round?.signedDecision];
  const all = [...(await trust.pin()).rotations, ...own, ...stop.lines, relayLine(stop)];
  const text = jsonLines(all.filter(Boolean));
  const { report } = await judge([{ name: "evidence", text }], await KeyRing.fromPem(await trust.everyKey()));
  const isProved = report.errors.some(({ blame }) => blame === "house");
  const summary = isProved ? message : `Signatures cannot show this fault. ${message}`;
  return jsonLines([{ type: "cutcard.evidence.v1", summary, code, seen }]) + text;
}

/** What lets anybody hand in a signed round's seed and decision, where the round is unfinished. @param {Stop} stop @returns {Relay | null} */
export function relayLine({ kind, code, lines, seen: { round } }) {
  const hasEnded = lines.some((line) => line instanceof Object && "record" in line);
  const isHeldUp = kind === "fault" || code === "stalled";
  if (!round?.bet || !round.seed || hasEnded || !isHeldUp) return null;
  return {
    type: "cutcard.relay.v1",
    url: new URL(".", location.href).href.replace(/\/$/, ""),
    round: round.id,
    client_seed: round.seed,
    signed: round.signedDecision ?? null,
  };
}

/** For a house that does not answer. It is never saved, since the request goes on being sent. @param {SeatState | null} state @returns {Stop} */
export function stalled(state) {
  const step = state?.round?.decision?.action ?? "cut";
  const message = `The house was sent your ${step}, and has not answered.`;
  return { kind: "surprise", code: "stalled", message, lines: [], seen: accountOf(state) };
}
