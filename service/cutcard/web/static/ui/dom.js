/** Builds elements. Strings become text nodes, so nobody's text is ever read as markup. */

/** @typedef {Node | string | null | false} Child `null` and `false` are left out */
/** @typedef {Record<string, string | number>} Attributes */

const LONG_WORD_OR_REST = /.*?[\p{L}\d]{14}(?=[\p{L}\d]{4})|.+/gsu;

/** @template {Element} Made @param {Made} node @param {Attributes} attributes @param {Child[]} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @template {HTMLElement} Kind @param {string} id @param {new () => Kind} kind */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} with the id ${id}`);
  return found;
}

/** Labelled values. @param {([label: string, value: Child] | false | null)[]} pairs */
export function facts(pairs) {
  const rows = pairs.flatMap((pair) =>
    pair ? [element("dt", {}, pair[0]), element("dd", {}, pair[1])] : [],
  );
  return element("dl", { class: "facts" }, ...rows);
}

/** Lets a long fraction or a long word wrap, without letting a narrow column break up short ones. @param {Child} child @returns {Child[]} */
export function breakable(child) {
  if (typeof child !== "string") return [child];
  const pieces = child.split(/(?<=\.\d{8})(?=\d)/).flatMap((part) => part.match(LONG_WORD_OR_REST) ?? []);
  return pieces.flatMap((piece, index) => [index > 0 && element("wbr"), piece]);
}

/** A table whose first column heads its rows. @param {string} caption @param {string[]} headings @param {Child[][]} rows */
export function table(caption, headings, rows) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map(([first = null, ...rest]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, ...breakable(first)),
      ...rest.map((cell, index) =>
        element("td", { "data-label": headings[index + 1] ?? "" }, ...breakable(cell)),
      ),
    ),
  );
  const made = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
  return element("div", { class: "scroller", role: "group", "aria-label": caption, tabindex: 0 }, made);
}

/** Offers `text` as a file to save. @param {string} name @param {string | Blob} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
