/** The one line that says whether the house's signed totals count the player's money. */

import { countedIn } from "../../fair/money/tree.js";
import { element } from "../../ui/dom.js";
import { money } from "../words.js";

/** @import { Auditor } from "../auditor.js" */

const UNCHECKED = {
  checking: "Checking that the house counts your balance in what it owes…",
  "no-root": "The house has not yet published what it owes.",
  unsigned: "The house did not sign for your balance when asked, so its totals are not checked.",
  "new-key": "The house's totals are not checked, since its key has changed.",
};

/** @param {Auditor} auditor @param {AbortSignal} signal */
export function countedLine(auditor, signal) {
  const words = element("span");
  const evidence = element("span", {}, element("a", { href: "#/history" }, "Evidence"), " · ");
  const totals = element("a", { href: "liabilities" }, "What the house owes");
  const update = () => {
    const { text, tone } = describe(auditor.standing);
    [words.textContent, words.className] = [text, tone];
    evidence.hidden = auditor.standing.state !== "failed";
  };
  auditor.addEventListener("change", update, { signal });
  update();
  return element("p", { id: "counted" }, words, " ", evidence, totals);
}

/** @param {Auditor["standing"]} standing */
function describe(standing) {
  if (standing.state === "failed") return { text: `✕ ${standing.message}`, tone: "bad" };
  if (standing.state !== "counted") {
    const isUsual = standing.state === "checking" || standing.state === "no-root";
    return { text: UNCHECKED[standing.state], tone: isUsual ? "muted" : "warn" };
  }
  const { counting, verdict } = standing;
  const amounts = [...countedIn(counting.inclusion.statement)].map(([code, units]) => money(units, code));
  const counted = amounts.length > 0 ? new Intl.ListFormat("en-GB").format(amounts) : "nothing";
  const text = `The house's signed totals for ${counting.root.statement.day} count ${counted} for you`;
  return verdict.kind === "go-on"
    ? { text: `✓ ${text}, as your ledger then did.`, tone: "good" }
    : { text: `${text}. ${verdict.message}`, tone: "warn" };
}
