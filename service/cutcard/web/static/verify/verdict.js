/** The judgement in one headline. Only a fault that the house itself signed is laid at its door. */

/** @import { Judgement } from "../fair/history.js" */
/** @typedef {{tone: "good" | "warn" | "bad", title: string, text: string}} Verdict */

export const WHERE_THE_KEY_IS = "press Download key on the History page where you played";
const WHERE_PROOFS_ARE = "press Download journal on the History page where you played";

/** @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** Where nothing at all could be checked, one sentence is the whole report. @param {Judgement} judgement @returns {Verdict | null} */
export function wrongInput({ report: { errors, unreadable, proofs }, statements, complaints, foreign }) {
  const signedLines = proofs + statements;
  if (signedLines > 0) {
    if (errors.filter(({ code }) => code === "untrusted-key").length < signedLines) return null;
    const text = `This key did not sign these proofs; to get the one that did, ${WHERE_THE_KEY_IS}.`;
    return { tone: "warn", title: "This is the wrong key", text };
  }
  if (errors.length > 0 || unreadable.length > foreign.length || complaints.length > 0) return null;
  if (foreign.length === 0) {
    const text = `There is nothing here that the house signed; to get your proofs, ${WHERE_PROOFS_ARE}.`;
    return { tone: "warn", title: "Nothing to check", text };
  }
  const text = `There are no Cutcard proofs in ${foreign.join(" or ")}; to get yours, ${WHERE_PROOFS_ARE}.`;
  return { tone: "warn", title: "This is the wrong file", text };
}

/** @param {Judgement} judgement @param {boolean} hasPlayerKey @returns {Verdict} */
export function verdictOf(judgement, hasPlayerKey) {
  const { exit, report, complaints } = judgement;
  const { errors, warnings, unreadable, proofs } = report;
  if (errors.length > 0) return errorsVerdict(errors);
  if (unreadable.length > 0) {
    const text = `${counted(proofs, "proof")} passed, but what is listed as unreadable below went unchecked.`;
    return { tone: "warn", title: "Some input is unreadable", text };
  }
  if (complaints.length > 0) {
    const text = "The signatures hold, but they cannot show the reported fault. Nor do they rule it out.";
    return { tone: "warn", title: "The reported fault is unproved", text };
  }
  const passed = `${whatWasChecked(judgement)} passed`;
  const limit = playerKeyLimit(judgement, hasPlayerKey);
  if (warnings.length === 0)
    return { tone: "good", title: "Verified", text: `${passed} every check.${limit}` };
  const title = exit === 1 ? "Not passed: warnings count as failures" : "Verified, with warnings";
  return { tone: "warn", title, text: `${passed}, but read the warnings below.${limit}` };
}

/** @param {Judgement} judgement */
function whatWasChecked({ report, statements, money }) {
  const parts = [counted(report.proofs, "proof")];
  if (statements > 0) parts.push(counted(statements, "statement"));
  if (money.entries > 0) parts.push(counted(money.entries, "ledger entry", "ledger entries"));
  return new Intl.ListFormat("en-GB").format(parts);
}

/** What passing does not show about whose rounds these are. @param {Judgement} judgement @param {boolean} hasPlayerKey */
function playerKeyLimit({ proofs }, hasPlayerKey) {
  const rounds = proofs.filter(({ proof }) => proof.record.ending !== "reshuffled");
  const unsigned = rounds.filter(({ proof }) => proof.type === "cutcard.proof.v1").length;
  if (hasPlayerKey)
    return unsigned > 0 ? ` Your key says nothing of ${counted(unsigned, "unsigned round")}.` : "";
  return unsigned < rounds.length ? " To confirm that the signed rounds are yours, give your play key." : "";
}

/** @param {Judgement["report"]["errors"]} errors @returns {Verdict} */
function errorsVerdict(errors) {
  if (errors.some(({ blame }) => blame === "house")) {
    const text =
      "The house's own signatures show it. Keep these files: anyone with the key can confirm the fault.";
    return { tone: "bad", title: "The house is at fault", text };
  }
  if (errors.every(({ code }) => code === "player-key")) {
    const text = `Another play key signed ${counted(errors.length, "round")}. Compare yours with the Account page. If it is right, and you never had another recovery phrase, you did not place those bets.`;
    return { tone: "warn", title: "Not signed by your key", text };
  }
  if (errors.every(({ code }) => code === "untrusted-key")) {
    const text = `Another key signed ${counted(errors.length, "line")}; if the house has changed its key, ${WHERE_THE_KEY_IS}.`;
    return { tone: "warn", title: "A key is missing", text };
  }
  if (errors.every(({ code }) => code === "missing" || code === "unlinked")) {
    const text =
      "Download your evidence again, and if it goes on from an earlier file, add that too. A file cannot show who left a line out, so this is no evidence against the house.";
    return { tone: "warn", title: "Lines are missing or changed", text };
  }
  const text =
    "It may be edited or damaged, or the key may be the wrong one. This is no evidence against the house.";
  return { tone: "warn", title: "The file does not check out", text };
}
