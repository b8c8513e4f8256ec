/** A stop as one JSON Lines file that both verifiers read. It holds only what bears on the stop. */

import { judge } from "../fair/history.js";
import { KeyRing } from "../fair/keys.js";
import { accountOf } from "./alarm.js";
import { jsonLines } from "./journal.js";
import { isAboutMoney, ledgerEvidence } from "./ledger-evidence.js";
import { judgeSigning } from "./trust-rules/statements.js";

/** @import { Relay } from "../fair/types.js" */
/** @import { Customer } from "./statements.js" */
/** @import { SeatState, Stop } from "./types.js" */

/** @param {Customer} customer @param {Stop} stop */
export async function evidenceFile(customer, stop) {
  const { trust, journal } = customer;
  const { code, message, seen } = stop;
  const { commitment, round } = seen;
  const own = [await journal.account(), commitment, round?.bet, round?.acceptance, round?.signedDecision];
  const all = [...(await trust.pin()).rotations, ...own, ...stop.lines, relayLine(stop)];
  const ledger = isAboutMoney(stop) ? await ledgerEvidence(customer, stop) : null;
  const ours = jsonLines([...all, ...(ledger?.kept ?? [])].filter(Boolean));
  const keys = await KeyRing.fromPem(await trust.everyKey());
  const { report } = await judge([{ name: "evidence", text: ours + (ledger?.answer ?? "") }], keys);
  const isProved = report.errors.some(({ blame }) => blame === "house");
  // An answer with lines spoilt or left out would make the player's file look forged.
  const isSpoilt = !isProved && report.errors.length + report.unreadable.length > 0;
  const answer = (!isSpoilt && ledger?.answer) || "";
  const signing = ledger && judgeSigning({ code, answered: answer !== "", proved: isProved });
  const sentences = [!isProved && "Signatures cannot show this fault.", signing?.message, message];
  const summary = sentences.filter(Boolean).join(" ");
  return jsonLines([{ type: "cutcard.evidence.v1", summary, code, seen }]) + ours + answer;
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
