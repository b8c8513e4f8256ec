/** Shows a judgement. Long lists grow a page at a time, and a proof is explained only when opened. */

import { displayAmount, sumAmounts } from "../fair/amount.js";
import { download, element, table } from "../ui/dom.js";
import { proofSteps, sentence } from "../ui/steps.js";
import { counted, verdictOf } from "./verdict.js";

/** @import { JudgedProof, Judgement, Total } from "../fair/history.js" */
/** @import { Fault, Place } from "../fair/types.js" */
/** @import { Warning } from "../fair/warnings.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Verdict } from "./verdict.js" */

const PAGE_SIZE = 25;
const MARKS = { good: "✓", warn: "!", bad: "✕" };
const BLAME = {
  house: { tone: "bad", label: "House's fault" },
  file: { tone: "warn", label: "File's fault" },
};

/** @param {Verdict} verdict */
export function verdictView({ tone, title, text }) {
  const mark = element("span", { class: "mark", "aria-hidden": "true" }, MARKS[tone]);
  const words = element("div", {}, element("h2", {}, title), element("p", {}, text));
  return element(
    "div",
    {
      id: "verdict",
      class: `panel verdict ${tone}`,
      role: "group",
      "aria-label": `${title}. ${text}`,
      tabindex: -1,
    },
    mark,
    words,
  );
}

/** @param {Judgement} judgement */
export function reportView(judgement) {
  const { report, proofs, totals } = judgement;
  const failedFirst = [...proofs].sort(
    (left, right) => Number(left.fault === null) - Number(right.fault === null),
  );
  const houseFirst = [...report.errors].sort(
    (left, right) => Number(left.blame === "file") - Number(right.blame === "file"),
  );
  const save = element("button", { type: "button" }, "Save the report as JSON");
  save.onclick = () => download("cutcard-report.json", `${JSON.stringify(report, null, 2)}\n`);
  return element(
    "div",
    { class: "stack", "data-exit": judgement.exit },
    verdictView(verdictOf(judgement)),
    listSection("errors", "Errors", houseFirst, errorItem),
    listSection("unreadable", "Unreadable", report.unreadable, (item) =>
      finding("warn", "Unchecked", item.message, where(item)),
    ),
    listSection("warnings", "Warnings", report.warnings, warningItem),
    totals.length > 0 && moneySection(totals),
    listSection("proofs", "Proofs, step by step", failedFirst, (proof) =>
      proofItem(proof, proofs.length === 1),
    ),
    element("p", {}, save),
  );
}

/** @param {string} id @param {string} title @param {Child[]} body */
function section(id, title, ...body) {
  return element("section", { id, class: "panel" }, element("h2", {}, title), ...body);
}

/** @template Item @param {string} id @param {string} title @param {Item[]} items @param {(item: Item) => HTMLElement} view */
function listSection(id, title, items, view) {
  if (items.length === 0) return null;
  const list = element("ul", { class: "rows" });
  const more = element("button", { type: "button" });
  const grow = () => {
    const added = items.slice(list.children.length, list.children.length + PAGE_SIZE).map(view);
    list.append(...added);
    more.textContent = `Show more (${(items.length - list.children.length).toLocaleString("en")} left)`;
    more.hidden = list.children.length === items.length;
    return added[0];
  };
  more.onclick = () => {
    const first = grow();
    first?.setAttribute("tabindex", "-1");
    first?.focus();
  };
  grow();
  return section(id, title, list, more);
}

/** @param {Place} place */
function where({ file, line }) {
  return `${file}, line ${line}`;
}

/** @param {string} tone @param {string} label */
function badge(tone, label) {
  return element("span", { class: `badge ${tone}` }, label);
}

/** @param {string} tone @param {string} label @param {string} message @param {string} detail */
function finding(tone, label, message, detail) {
  const words = element(
    "div",
    {},
    element("p", {}, sentence(message)),
    element("small", { class: "muted" }, detail),
  );
  return element("li", { class: "finding" }, badge(tone, label), words);
}

/** @param {Fault & Place} error */
function errorItem(error) {
  const { tone, label } = BLAME[error.blame];
  return finding(tone, label, error.message, `${error.code} · ${where(error)}`);
}

/** @param {Warning} warning */
function warningItem({ code, message, count }) {
  return finding("warn", code, message, `Found ${counted(count, "time")}`);
}

/** @param {Total[]} totals */
function moneySection(totals) {
  const rows = totals.map(({ currency, rounds, staked, returned }) => [
    currency,
    element("strong", {}, displayAmount(returned - staked, { signed: true })),
    displayAmount(staked),
    displayAmount(returned),
    rounds.toLocaleString("en"),
  ]);
  const scope = element(
    "p",
    { class: "muted" },
    "Rounds that passed their checks, without voided and reversed ones.",
  );
  return section(
    "money",
    "Money",
    scope,
    table("Money", ["Currency", "Net", "Staked", "Returned", "Rounds"], rows),
  );
}

/** @param {JudgedProof} judged */
function resultText({ proof: { record }, fault, reversed }) {
  if (fault) return fault.code;
  if (reversed) return "reversed";
  if (record.ending === "reshuffled" || record.ending === "voided") return record.ending;
  const net = displayAmount(sumAmounts(record.returns) - sumAmounts(record.bets), { signed: true });
  return `${net} ${record.currency}${record.ending === "expired" ? ", expired" : ""}`;
}

/** @param {JudgedProof} judged @param {boolean} startOpen */
function proofItem(judged, startOpen) {
  const { proof, fault, place } = judged;
  const { table: tableId, number } = proof.commitment.statement;
  const { tone, label } = fault ? BLAME[fault.blame] : { tone: "good", label: "Passed" };
  const title = element(
    "span",
    { class: "grow" },
    `${tableId}, deck ${number}`,
    element("small", { class: "muted" }, where(place)),
  );
  const summary = element("summary", {}, badge(tone, label), title, element("span", {}, resultText(judged)));
  const details = element("details", { class: "proof" }, summary);
  details.addEventListener("toggle", async () => details.append(await proofSteps(proof, fault)), {
    once: true,
  });
  details.open = startOpen;
  return element("li", {}, details);
}
