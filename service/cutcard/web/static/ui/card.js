/** Playing cards as inline SVG, 100 by 140. `cards.css` colours them, and `--card-width` sizes them. */

import { cardName, isCard, rankOf, suitOf } from "../fair/cards.js";
import { svg } from "./dom.js";

/** Each suit's outline, 20 across and centred on the origin. @type {Record<string, string>} */
const SUITS = {
  c: "M-1.2 2A4.7 4.7 0 1 1-3.7-2.2A4.7 4.7 0 1 1 3.7-2.2A4.7 4.7 0 1 1 1.2 2Q1 8 4 10H-4Q-1 8-1.2 2Z",
  d: "M0-10.5Q3.5-4.5 8.5 0Q3.5 4.5 0 10.5Q-3.5 4.5-8.5 0Q-3.5-4.5 0-10.5Z",
  h: "M0 10C-3 5-9.5 1-9.5-4.5C-9.5-10.5-1.5-11.5 0-5C1.5-11.5 9.5-10.5 9.5-4.5C9.5 1 3 5 0 10Z",
  s: "M0-10.5C3-5 9-2.5 9 2.5C9 7.5 2.5 8 1 4Q1.2 8.5 4 10H-4Q-1.2 8.5-1 4C-2.5 8-9 7.5-9 2.5C-9-2.5-3-5 0-10.5Z",
};

/** For each rank, the heights of the pips in the two side columns and in the middle one. @type {Record<number, number[][]>} */
const PIPS = {
  2: [[], [32, 108]],
  3: [[], [32, 70, 108]],
  4: [[32, 108], []],
  5: [[32, 108], [70]],
  6: [[32, 70, 108], []],
  7: [[32, 70, 108], [51]],
  8: [
    [32, 70, 108],
    [51, 89],
  ],
  9: [[32, 57, 83, 108], [70]],
  10: [
    [32, 57, 83, 108],
    [44.5, 95.5],
  ],
};

/** The headwear of the jack, the queen and the king. @type {Record<number, string>} */
const HEADWEAR = {
  11: "M40 36Q35 26 48 26Q58 25 61 29Q64 20 71 21Q69 29 62 32L60 36Z",
  12: "M42 35L39 26Q44 31 45 26Q48 29 50 21Q52 29 55 26Q56 31 61 26L58 35Z",
  13: "M41 35L38 22L45 28L50 20L55 28L62 22L59 35Z",
};
const UPSIDE_DOWN = "rotate(180 50 70)";

/**
 * @param {string | null} card such as "Td"; `null` is face down
 * @param {{compact?: boolean}} [options] a compact card has one large index, to stay legible when small
 */
export function cardElement(card, { compact = false } = {}) {
  if (card === null) return frame("back", "face-down card", ...back());
  if (!isCard(card)) return frame("unknown", "not a card", label("?", 50, 92, 64));
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const index = card.charAt(0).replace("T", "10");
  const art = compact
    ? [label(index, 50, 62, 60), pip(suit, 50, 101, 2.6)]
    : [corner(index, suit), svg("g", { transform: UPSIDE_DOWN }, corner(index, suit)), ...centre(rank, suit)];
  const made = frame("dh".includes(suit) ? "red" : "black", cardName(card), ...art);
  made.dataset.card = card;
  return made;
}

/** @param {string} kind @param {string} name @param {SVGElement[]} art */
function frame(kind, name, ...art) {
  const paper = svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 8 });
  const attributes = { class: `card card-${kind}`, viewBox: "0 0 100 140", role: "img", "aria-label": name };
  return svg("svg", attributes, paper, svg("g", { "aria-hidden": "true" }, ...art));
}

/** @param {string} text @param {number} x @param {number} y @param {number} size */
function label(text, x, y, size) {
  return svg("text", { x, y, "font-size": size, "text-anchor": "middle" }, text);
}

/** @param {string} suit @param {number} x @param {number} y @param {number} scale negative turns it over */
function pip(suit, x, y, scale) {
  return svg("path", { d: SUITS[suit] ?? "", transform: `translate(${x} ${y}) scale(${scale})` });
}

/** @param {string} index @param {string} suit */
function corner(index, suit) {
  return svg("g", {}, label(index, 13.5, 23, index.length > 1 ? 19 : 22), pip(suit, 13.5, 35, 0.68));
}

/** @param {number} rank @param {string} suit */
function centre(rank, suit) {
  if (rank in HEADWEAR) {
    const panel = svg("rect", { class: "panel-art", x: 25, y: 16, width: 50, height: 108, rx: 2 });
    return [panel, figure(rank, suit), svg("g", { transform: UPSIDE_DOWN }, figure(rank, suit))];
  }
  const [sides, middle] = PIPS[rank] ?? [];
  if (!sides || !middle) return [pip(suit, 50, 70, 2.4)];
  const at = (/** @type {number} */ x, /** @type {number} */ y) => pip(suit, x, y, y > 70 ? -0.92 : 0.92);
  return [...sides.flatMap((y) => [at(34, y), at(66, y)]), ...middle.map((y) => at(50, y))];
}

/** Half of a court card. @param {number} rank @param {string} suit */
function figure(rank, suit) {
  const shape = (/** @type {string} */ kind, /** @type {string} */ d) => svg("path", { class: kind, d });
  return svg(
    "g",
    {},
    shape("robe", "M27 70Q27 55 43 52H57Q73 55 73 70Z"),
    shape("gilt", "M40 53L50 70L60 53L56 51L50 61L44 51Z"),
    shape("hair", rank === 12 ? "M41 34Q35 46 37 55H63Q65 46 59 34Z" : "M41 34Q37 42 39 48H61Q63 42 59 34Z"),
    shape("skin", "M43 34H57V44Q57 52 50 54Q43 52 43 44Z"),
    rank === 13 && shape("hair", "M43 45Q50 49 57 45Q57 55 50 58Q43 55 43 45Z"),
    shape("features", "M45.5 40.5h2.5M52 40.5h2.5M50 42v3M48 48.5q2 1.2 4 0"),
    shape("gilt", HEADWEAR[rank] ?? ""),
    svg("g", { class: "badge-art" }, pip(suit, 36, 63, 0.4), pip(suit, 64, 63, 0.4)),
  );
}

function back() {
  return [
    svg("rect", { class: "back-field", x: 6, y: 6, width: 88, height: 128, rx: 5 }),
    svg("rect", { class: "back-line", x: 11, y: 11, width: 78, height: 118, rx: 3 }),
    svg("path", { class: "back-line", d: "M50 17L85 70L50 123L15 70ZM50 30L76 70L50 110L24 70Z" }),
    pip("s", 50, 70, 1.3),
  ];
}
