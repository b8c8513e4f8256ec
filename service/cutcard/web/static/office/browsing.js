/** Tabs, filters and links between the pages of players, money and promotions. */

import { choice, field } from "../casino/widgets.js";
import { capitalised, DAY_MS } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { withQuery } from "./office.js";
import { badge, input, link } from "./parts.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Office } from "./office.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {[name: string, label: string, options: [value: string, label: string][]]} Filter */

export const OPENS_PLAYERS = ["support", "players", "cashier"];
export const PLAYER_ID = /^ply_\w+$/;
const GOOD_STATES = ["active", "settled", "credited", "sent", "running"];
const BAD_STATES = ["suspended", "reversed", "rejected", "failed"];
const PAST_STATES = ["closed", "cancelled", "voided", "expired", "stopped", "drawn", "void", "revoked"];

/** @param {string} state of anything that the API lists */
export function stateBadge(state) {
  const text = capitalised(state);
  if (GOOD_STATES.includes(state)) return badge(text, "good");
  if (BAD_STATES.includes(state)) return badge(text, "bad");
  return badge(text, PAST_STATES.includes(state) ? "muted" : "warn");
}

/** Requests for players' names, by id. @type {Map<string, Promise<{name: string | null}>>} */
const accounts = new Map();

/**
 * A link, where the key may follow it. A name that is not given is looked up, and takes the id's place when it comes.
 * @param {Office} office @param {string} id @param {string | null} [name]
 */
export function playerLink(office, id, name) {
  const text = element("bdi", {}, name ?? element("code", {}, id));
  if (name === undefined && office.may("support", "players")) {
    if (!accounts.has(id)) accounts.set(id, office.read(`players/${id}`));
    accounts.get(id)?.then((account) => account.name && text.replaceChildren(account.name));
  }
  return office.may(...OPENS_PLAYERS) ? element("a", { href: `#/players/${id}` }, text) : text;
}

/** @param {Office} office @param {string} id */
export function roundLink(office, id) {
  return element("code", {}, office.may("support") ? link(id, `#/rounds/${id}`) : id);
}

/** @param {[title: string, href: string][]} all @param {string} current its title */
export function tabs(all, current) {
  const links = all.map(([title, href]) =>
    element("a", { href, ...(title === current && { "aria-current": "page" }) }, title),
  );
  return element("div", { class: "tabs", role: "group", "aria-label": "Sections" }, ...links);
}

/** Panels side by side, where there is room. @param {Child[]} panels */
export function columns(...panels) {
  return panels.some(Boolean) && element("div", { class: "columns level" }, ...panels);
}

/** Two fields on one line. @param {Child[]} fields */
export function pair(...fields) {
  return element("div", { class: "pairs" }, ...fields);
}

/** @param {Iterable<string>} values @returns {[value: string, label: string][]} */
export function optionsOf(values, label = capitalised) {
  return [...values].map((value) => [value, label(value)]);
}

/** A form that puts its fields in the address, so that the result can be reloaded and shared. @param {Visit} visit @param {string} label @param {string} style @param {Child[]} fields */
export function addressForm(visit, label, style, ...fields) {
  const made = element("form", { class: style }, ...fields, element("button", {}, label));
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    const query = Object.fromEntries(visit.query);
    for (const [name, value] of new FormData(made)) query[name] = String(value).trim();
    const address = withQuery(location.hash.replace(/\?.*/, ""), query);
    if (address === location.hash) visit.refresh();
    else location.hash = address;
  });
  return made;
}

/** A range of UTC days and some choices, and what they ask of the API. @param {Visit} visit @param {Filter[]} filters */
export function listFilters(visit, ...filters) {
  const day = (/** @type {string} */ name) =>
    input({ type: "date", name, value: visit.query.get(name) ?? "" });
  const [first, last] = [day("first"), day("last")];
  const fields = [field("First day", first), field("Last day", last)];
  /** @type {import("./office.js").Query} */
  const query = { from: first.value, to: last.value && new Date(last.valueAsNumber + DAY_MS).toISOString() };
  for (const [name, label, options] of filters) {
    const control = choice([["", "Any"], ...options], visit.query.get(name) ?? "");
    control.name = name;
    query[name] = control.value;
    fields.push(field(label, control));
  }
  return { form: addressForm(visit, "Filter", "filters list-filters", ...fields), query };
}
