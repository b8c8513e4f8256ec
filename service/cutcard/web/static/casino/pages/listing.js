/** One of the API's lists, newest first, which stays current and grows a page at a time. */

import { table } from "../../ui/dom.js";
import { button, note } from "../widgets.js";
import { follow } from "./following.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Visit } from "../router.js" */

export const PAGE = 20;
const LONGEST_PAGE = 1000;

/**
 * @param {Visit} visit @param {string} path @param {string} member the reply's list
 * @param {string[]} headings @param {(item: any) => Child[]} cellsOf @param {{isPolled?: boolean}} [options]
 */
export async function listing(visit, path, member, headings, cellsOf, options) {
  let wanted = PAGE;
  const showMore = () => {
    wanted += PAGE;
    list.refresh();
  };
  const list = await follow(
    visit,
    () => readNewest(visit.player.api, path, member, wanted),
    ({ items, hasMore }) => [
      items.length > 0 ? table(member, headings, items.map(cellsOf)) : note("None yet."),
      hasMore && button("Show more", showMore),
    ],
    options,
  );
  return list.node;
}

/** @param {Api} api @param {string} path @param {string} member @param {number} wanted */
export async function readNewest(api, path, member, wanted) {
  /** @type {any[]} */
  const items = [];
  let cursor = "";
  do {
    const limit = `${Math.min(wanted - items.length, LONGEST_PAGE)}`;
    const page = await api.get(`${path}?${new URLSearchParams({ limit, ...(cursor && { cursor }) })}`);
    items.push(...page[member]);
    cursor = page.next;
  } while (cursor && items.length < wanted);
  return { items, hasMore: Boolean(cursor) };
}
