/** What the office's pages share, beyond the casino's widgets. */

import { readTypedAmount } from "../casino/typed-amount.js";
import { button, confirmed, explain, form, note } from "../casino/widgets.js";
import { Mistake } from "../casino/words.js";
import { formatAmount } from "../fair/amount.js";
import { download, element, table } from "../ui/dom.js";

/** @import { Attributes, Child } from "../ui/dom.js" */
/** @import { Office, Query } from "./office.js" */
/** @import { Visit } from "./router.js" */

/** A figure's column is set to the right. @template Item @typedef {[heading: string, cell: (item: Item) => Child, kind?: "figure"]} Column */
/** `send` gives the news for the top of the page. @typedef {{title: string, text: string, details?: Child, send: () => Promise<string>}} Act */

const PAGE = 25;

/** The office keeps UTC, as the reports' days do. @param {string} time */
export function utcTime(time) {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** @param {string} text @param {string} href */
export function link(text, href) {
  return element("a", { href }, text);
}

/** @param {string} text @param {"good" | "warn" | "bad" | "muted"} tone */
export function badge(text, tone) {
  return element("span", { class: `badge ${tone}` }, text);
}

/** @param {string} text */
export function problem(text) {
  return element("p", { class: "panel bad", role: "alert" }, text);
}

/** @param {Attributes} [attributes] */
export function input(attributes = {}) {
  return element("input", { type: "text", spellcheck: "false", ...attributes });
}

/** As the API spells it. Throws a `Mistake` unless it is above zero. @param {Office} office @param {string} typed @param {string} currency */
export function typedAmount(office, typed, currency) {
  const units = readTypedAmount(typed, office.decimals.get(currency) ?? 0);
  if (units === 0n) throw new Mistake("Type an amount above zero.");
  return formatAmount(units);
}

/** On a phone, each row becomes a list of labelled values. @template Item @param {string} caption @param {Column<Item>[]} columns @param {Item[]} items */
export function records(caption, columns, items, whenEmpty = "None.") {
  if (items.length === 0) return note(whenEmpty);
  const headings = columns.map(([heading]) => heading);
  const rows = items.map((item) => columns.map(([, cell]) => cell(item)));
  const made = table(caption, headings, rows);
  made.classList.add("records");
  for (const row of made.querySelectorAll("tr")) {
    for (const [index, [, , kind]] of columns.entries()) if (kind) row.cells[index]?.classList.add(kind);
  }
  return made;
}

/**
 * One of the API's lists that has a `cursor` and a `next`, which grows a page at a time.
 * @param {Office} office @param {string} path @param {Query} query @param {string} member the reply's list
 * @param {Column<any>[]} columns
 */
export async function pagedRecords(office, path, query, member, columns, whenEmpty = "None.") {
  const node = element("div");
  /** @type {unknown[]} */
  const items = [];
  const load = async (/** @type {string | null} */ cursor) => {
    const page = await office.read(path, { limit: PAGE, ...query, cursor });
    items.push(...page[member]);
    const list = records(member, columns, items, whenEmpty);
    node.replaceChildren(list);
    if (page.next) node.append(busyButton("Show more", () => load(page.next)));
    if (cursor) list.focus({ preventScroll: true });
  };
  await load(null);
  return node;
}

/** It works once at a time, and says beside itself why it failed. @param {string} label @param {() => Promise<unknown>} work @param {Attributes} [attributes] */
export function busyButton(label, work, attributes) {
  const failure = element("span", { class: "bad", role: "status" });
  const press = async () => {
    if (made.ariaDisabled) return;
    made.ariaDisabled = "true";
    failure.textContent = "";
    try {
      await work();
    } catch (error) {
      failure.textContent = explain(error);
    } finally {
      made.ariaDisabled = null;
    }
  };
  const made = button(label, press, attributes);
  return element("span", { class: "busy-button" }, made, failure);
}

/** A link could not carry the key. @param {Office} office @param {string} label @param {string} name of the file @param {string} path @param {Query} [query] */
export function downloadButton(office, label, name, path, query) {
  return busyButton(label, async () => download(name, await office.file(path, query)));
}

/** A button whose act is confirmed first. @param {Visit} visit @param {string} label @param {() => Act} plan @param {Attributes} [attributes] */
export function actButton(visit, label, plan, attributes) {
  return busyButton(label, () => confirmAndSend(visit, label, plan()), attributes);
}

/** A form whose act is confirmed first. `plan` may throw a `Mistake`. @param {Visit} visit @param {string} label @param {Child[]} fields @param {() => Act} plan */
export function actForm(visit, label, fields, plan) {
  return form(label, fields, async () => {
    await confirmAndSend(visit, label, plan());
    return "";
  });
}

/** @param {Visit} visit @param {string} label @param {Act} act */
async function confirmAndSend(visit, label, { title, text, details = null, send }) {
  if (await confirmed(title, text, label, details)) await visit.refresh(await send());
}
