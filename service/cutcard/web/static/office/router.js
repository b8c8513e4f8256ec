/** Shows the page that the address's fragment names, as in `#/players/plr_1?currency=BTC`. */

import { explain } from "../casino/widgets.js";
import { BRAND } from "../ui/brand.js";
import { byId, element } from "../ui/dom.js";
import { PAGES } from "./pages.js";
import { problem } from "./parts.js";

/** @import { Office } from "./office.js" */
/** @import { Page } from "./pages.js" */

/**
 * @typedef {object} Visit
 * @property {Office} office
 * @property {string} id the second part of the address, or ""
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal ends with the visit
 * @property {(title: string) => void} retitle
 * @property {(news?: string) => Promise<void>} refresh builds the page again, with `news` above it
 */

const NAME = /^[\w-]*$/;
const outlet = byId("page", HTMLElement);
let visit = new AbortController();

/** @param {Office} office */
export async function showPage(office, news = "", { keepsPlace = false } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const [path = "", search = ""] = location.hash.split(/\?(.*)/);
  const [, first, id = ""] = path.split("/");
  const name = first || "today";
  // An id goes into a request's path, so a link must not be able to make it another path.
  const page = NAME.test(id) ? PAGES.get(name) : undefined;
  showMenu(office, page?.under ?? name);
  let title = page?.title ?? "Not found";
  /** @type {Visit} */
  const given = {
    office,
    id,
    query: new URLSearchParams(search),
    signal,
    retitle: (text) => {
      title = text;
    },
    refresh: async (text) => {
      if (!signal.aborted) await showPage(office, text, { keepsPlace: true });
    },
  };
  // What is left of the last page must not take a click while the next one loads.
  outlet.inert = true;
  const parts = await build(page, given).catch((error) => [problem(explain(error))]);
  if (signal.aborted) return;
  showSheet(title, news && element("p", { class: "news", role: "status" }, news), ...parts);
  if (!keepsPlace) scrollTo(0, 0);
}

/** @param {string} title @param {import("../ui/dom.js").Child[]} parts */
export function showSheet(title, ...parts) {
  const sheet = element("div", { class: "sheet stack", tabindex: -1 }, element("h1", {}, title), ...parts);
  document.title = `${title} · ${BRAND} Office`;
  outlet.inert = false;
  outlet.replaceChildren(sheet);
  sheet.focus({ preventScroll: true });
}

/** @param {Page | undefined} page @param {Visit} given */
async function build(page, given) {
  if (!page) return [problem("The office has no such page.")];
  if (opens(given.office, page)) return page.build(given);
  return [problem(`This page needs a key with the scope ${page.scopes?.join(" or ")}.`)];
}

/** @param {Office} office @param {Page} page */
function opens(office, { scopes }) {
  return !scopes || office.may(...scopes);
}

/** @param {Office} office @param {string} current */
function showMenu(office, current) {
  const links = [...PAGES]
    .filter(([, page]) => !page.under && opens(office, page))
    .map(([name, { title }]) =>
      element("a", { href: `#/${name}`, ...(name === current && { "aria-current": "page" }) }, title),
    );
  byId("pages", HTMLElement).replaceChildren(...links);
}
