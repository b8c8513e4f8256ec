/** A table of one of the API's lists, newest first, that grows a page at a time. */

import { element, table } from "../../ui/dom.js";
import { button, note } from "../widgets.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Child } from "../../ui/dom.js" */

const PAGE = 20;

/**
 * @param {Api} api @param {string} path @param {string} member the reply's list
 * @param {string[]} headings @param {(item: any) => Child[] | Promise<Child[]>} cellsOf
 */
export async function listing(api, path, member, headings, cellsOf) {
  const node = element("div");
  /** @param {Child[][]} earlier @param {string} cursor */
  const load = async (earlier = [], cursor = "") => {
    const page = await api.get(
      `${path}?${new URLSearchParams({ limit: `${PAGE}`, ...(cursor && { cursor }) })}`,
    );
    const rows = [...earlier, ...(await Promise.all(page[member].map(cellsOf)))];
    const more = page.next ? button("Show more", () => load(rows, page.next)) : "";
    node.replaceChildren(rows.length > 0 ? table(member, headings, rows) : note("None yet."), more);
  };
  await load();
  return { node, reload: () => load() };
}
