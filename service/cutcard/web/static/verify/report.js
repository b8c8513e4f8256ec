/** Shows a judgement. Long lists grow a page at a time, and a proof is explained only when opened. */

import { displayAmount, sumAmounts } from "../fair/amount.js";
import { download, element, table } from "../ui/dom.js";
import { proofView } from "../ui/proof-view.js";
import { sentence } from "../ui/steps.js";
import { bankView, debitWords, inclusionWords } from "./money.js";
import { counted, verdictOf, wrongInput } from "./verdict.js";

/** @import { JudgedProof, Judgement, Total } from "../fair/history.js" */
/** @import { Money } from "../fair/money/judge.js" */
/** @import { Complaint, Fault, Place } from "../fair/types.js" */
/** @import { Warning } from "../fair/warnings.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Verdict } from "./verdict.js" */

const PAGE_SIZE = 25;
const MOST_SUMMARY_CHARACTERS = 1000;
const MARKS = { good: "✓", warn: "!", bad: "✕" };
const PASSED = { tone: "good", label: "Passed" };
const MISBOOKED = { tone: "bad", label: "Booked wrongly" };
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

/** @param {Judgement} judgement @param {string[]} playerKeys those that it was judged with */
export function reportView(judgement, playerKeys) {
  const wrong = wrongInput(judgement);
  return element(
    "div",
    { class: "stack", "data-exit": judgement.exit },
    listSection(
      "complaints",
      "The file says, in its own words, which nobody signed",
      judgement.complaints,
      complaintItem,
    ),
    verdictView(wrong ?? verdictOf(judgement, playerKeys.length > 0)),
    ...(wrong ? [] : detailViews(judgement, playerKeys)),
  );
}

/** @param {Judgement} judgement @param {string[]} playerKeys */
function detailViews({ report, proofs, totals, money }, playerKeys) {
  const checked = proofs.filter(({ fault }) => fault?.code !== "untrusted-key");
  const failedFirst = checked.sort((left, right) => Number(hasPassed(left)) - Number(hasPassed(right)));
  const houseFirst = [...report.errors].sort(
    (left, right) => Number(left.blame === "file") - Number(right.blame === "file"),
  );
  const save = element("button", { type: "button" }, "Save the report as JSON");
  save.onclick = () => download("cutcard-report.json", `${JSON.stringify(report, null, 2)}\n`);
  return [
    listSection("errors", "Errors", groupedByMessage(houseFirst), errorItem),
    listSection("unreadable", "Unreadable", report.unreadable, (item) =>
      finding("warn", "Unchecked", item.message, where(item)),
    ),
    listSection("warnings", "Warnings", report.warnings, warningItem),
    ...balanceViews(money, report.errors.length > 0),
    totals.length > 0 && moneySection(totals),
    listSection("proofs", "Rounds", failedFirst, (proof) =>
      proofItem(proof, playerKeys, checked.length === 1),
    ),
    element("p", {}, save),
  ];
}

/** @param {JudgedProof} judged */
function hasPassed({ fault, misbooked }) {
  return fault === null && !misbooked;
}

/** @param {Money} money @param {boolean} hasErrors */
function balanceViews({ unsigned_debits: debits, bank_statements: statements, inclusions }, hasErrors) {
  const bank = listSection("bank", "Bank statement", statements, bankView);
  if (hasErrors)
    bank?.append(element("p", { class: "warn" }, "Given the errors above, do not rely on these figures."));
  return [
    listSection("debits", "Taken without your signature", debits, (debit) =>
      finding("warn", "Unsigned", debitWords(debit), where(debit)),
    ),
    bank,
    listSection("inclusions", "Proof of liabilities", inclusions, (included) =>
      element("li", {}, element("p", {}, inclusionWords(included))),
    ),
  ];
}

/** @param {Complaint} complaint */
function complaintItem({ summary }) {
  const cutOff = summary.length > MOST_SUMMARY_CHARACTERS && "…";
  return element("li", {}, element("blockquote", {}, summary.slice(0, MOST_SUMMARY_CHARACTERS), cutOff));
}

/** One missing key would else fill a row for each line that it signed. @param {(Fault & Place)[]} errors */
function groupedByMessage(errors) {
  /** @type {Map<string, {first: Fault & Place, others: number}>} */
  const groups = new Map();
  for (const error of errors) {
    const group = groups.get(error.message);
    if (group) group.others += 1;
    else groups.set(error.message, { first: error, others: 0 });
  }
  return [...groups.values()];
}

/** @param {Fault} fault */
function blameOf({ code, blame }) {
  if (code === "untrusted-key") return { tone: "warn", label: "Key missing" };
  return code === "player-key" ? { tone: "warn", label: "Not your key" } : BLAME[blame];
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

/** Line 0 is the whole file. @param {Place} place */
function where({ file, line }) {
  return line === 0 ? file : `${file}, line ${line}`;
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

/** @param {{first: Fault & Place, others: number}} group */
function errorItem({ first, others }) {
  const { tone, label } = blameOf(first);
  const more = others > 0 ? `, and ${counted(others, "other line")}` : "";
  return finding(tone, label, first.message, `${first.code} · ${where(first)}${more}`);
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
    "Results of play",
    scope,
    table("Results of play", ["Currency", "Net", "Staked", "Returned", "Rounds"], rows),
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

/** @param {JudgedProof} judged */
function caveatOf({ misbooked, reversed }) {
  if (misbooked) return "This is what the proof says. The house's ledger books the round otherwise.";
  return reversed ? "The house has since reversed this round, so its result is undone." : "";
}

/** @param {JudgedProof} judged @param {string[]} playerKeys @param {boolean} startOpen */
function proofItem(judged, playerKeys, startOpen) {
  const { proof, fault, place, misbooked } = judged;
  const { table: tableId, number } = proof.commitment.statement;
  const { tone, label } = fault ? blameOf(fault) : misbooked ? MISBOOKED : PASSED;
  const title = element(
    "span",
    { class: "grow" },
    `${tableId}, deck ${number}`,
    element("small", { class: "muted" }, where(place)),
  );
  const summary = element("summary", {}, badge(tone, label), title, element("span", {}, resultText(judged)));
  const details = element("details", { class: "proof" }, summary);
  const caveat = caveatOf(judged);
  const explain = async () => details.append(await proofView(proof, fault, { playerKeys, caveat }));
  details.addEventListener("toggle", explain, { once: true });
  details.open = startOpen;
  return element("li", {}, details);
}
