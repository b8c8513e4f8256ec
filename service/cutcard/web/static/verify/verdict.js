/** The judgement in one headline. Only a fault that the house itself signed is laid at its door. */

/** @import { Judgement } from "../fair/history.js" */
/** @typedef {{tone: "good" | "warn" | "bad", title: string, text: string}} Verdict */

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Judgement} judgement @returns {Verdict} */
export function verdictOf({ exit, report, statements }) {
  const { errors, warnings, unreadable, proofs } = report;
  if (errors.some(({ blame }) => blame === "house")) {
    const text =
      "The house's own signatures show it. Keep these files: anyone with the key can confirm the fault.";
    return { tone: "bad", title: "The house is at fault", text };
  }
  if (errors.length > 0) {
    const text =
      "It may be edited or damaged, or the key may be the wrong one. This is no evidence against the house.";
    return { tone: "warn", title: "The file does not check out", text };
  }
  if (unreadable.length > 0) {
    const text = `${counted(unreadable.length, "line")} went unchecked; ${counted(proofs, "proof")} passed.`;
    return { tone: "warn", title: "Some input is unreadable", text };
  }
  if (exit === 2)
    return { tone: "warn", title: "Nothing to check", text: "The input holds no proof or statement." };
  const passed = `${counted(proofs, "proof")}${statements > 0 ? ` and ${counted(statements, "statement")}` : ""} passed`;
  if (warnings.length === 0) return { tone: "good", title: "Verified", text: `${passed} every check.` };
  const title = exit === 1 ? "Not passed: warnings count as failures" : "Verified, with warnings";
  return { tone: "warn", title, text: `${passed}, but read the warnings below.` };
}
