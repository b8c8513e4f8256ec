/** The lobby: every table with its limits and house edges, the race and the giveaway. */

import { digest } from "../../fair/encoding.js";
import { SHIPPED_RULES } from "../../fair/shipped.js";
import { cardElement } from "../../ui/card.js";
import { element } from "../../ui/dom.js";
import { FAIRNESS, limitsView } from "../rules.js";
import { explain, linkButton } from "../widgets.js";
import { tableBlurb, tableName } from "../words.js";
import { countedLine } from "./counted.js";
import { depositButton } from "./deposit.js";
import { follow } from "./following.js";
import { promotionsViews } from "./lobby-promotions.js";
import { UNSAVED } from "./own-phrase.js";
import { joinAtOnce } from "./sign-up.js";

/** @import { Table } from "../../play/types.js" */
/** @import { House } from "../house.js" */
/** @typedef {{tables: Table[], closed: string[], inPlay: string[], currency: string}} Floor */

const EMBLEMS = new Map([
  ["three-card", "Js Qs Ks"],
  ["three-card-classic", "Qh 6c 4d"],
  ["three-card-ties-win", "9c 9h 9s"],
  ["three-card-mini-royal", "Qh Kh Ah"],
  ["three-card-six-bonus", "Td Jd Qd Kd Ad"],
  ["red-dog", "3c 8h Ks"],
]);
const STEP_TITLES = ["Commit", "Cut and seal", "Check"];

/** @param {House} house @param {AbortSignal} signal */
export async function lobbyPage(house, signal) {
  const { player } = house;
  const read = async () => {
    const [seats = []] = await Promise.all([player?.journal.seats(), house.loadTables()]);
    const inPlay = seats.filter(({ round }) => round).map(({ commitment }) => commitment.statement.table);
    return { tables: house.tables, closed: house.closed, inPlay, currency: player?.purse.currency ?? "USDT" };
  };
  const draw = async (/** @type {Floor} */ floor) => [
    element(
      "ul",
      { class: "tiles" },
      ...(await Promise.all(floor.tables.map((table) => tile(table, floor)))),
    ),
  ];
  const [{ node: list }, promotions] = await Promise.all([
    follow({ player, signal }, read, draw, { isPolled: true }),
    promotionsViews(house, signal),
  ]);
  const news = element("p", { class: "warn", role: "status" }, house.takeNews());
  if (house.joinsAtOnce && !player) signUpOnClick(house, list, news);
  const steps = FAIRNESS.map((text, index) =>
    element("li", {}, element("h3", {}, STEP_TITLES[index] ?? ""), text),
  );
  return element(
    "div",
    { class: "lobby sheet" },
    element("h1", {}, "You cut the deck."),
    element(
      "p",
      { class: "lead" },
      house.isDemo
        ? "Pick a table and play with play money. Your browser checks every hand."
        : "Pick a table. Your browser checks every hand.",
    ),
    news,
    nextStep(house),
    promotions.countdowns,
    list,
    promotions.places,
    player && countedLine(player.auditor, signal),
    element("ol", { class: "fairness" }, ...steps),
  );
}

/** @param {House} house */
function nextStep(house) {
  if (house.unsavedPhrase)
    return element("p", { class: "muted" }, `${UNSAVED} `, element("a", { href: "#/phrase" }, "Save it"));
  if (house.player) return depositButton(house);
  if (house.joinsAtOnce) return null;
  return element("p", {}, linkButton("Create an account", "#/sign-up"));
}

/** @param {Table} table @param {Floor} floor */
async function tile(table, { closed, inPlay, currency }) {
  const cards = (EMBLEMS.get(table.id) ?? "As Ks Qs").split(" ").map((card) => cardElement(card));
  const badge = (/** @type {string} */ text) => element("span", { class: "badge warn" }, text);
  return element(
    "li",
    { class: "tile", "data-table": table.id },
    element("div", { class: "emblem", "aria-hidden": "true" }, ...cards),
    element("h2", {}, element("a", { href: `#/table/${table.id}` }, tableName(table.id))),
    element(
      "p",
      { class: "muted" },
      `${tableBlurb(table)} `,
      inPlay.includes(table.id) && badge("Round in play"),
      closed.includes(table.id) && badge("Closed"),
      SHIPPED_RULES.get(table.id) !== (await digest(table.rules)) && badge("House's own rules"),
    ),
    limitsView(table, currency),
  );
}

/** A demo visitor needs no form. @param {House} house @param {HTMLElement} list @param {HTMLElement} news */
function signUpOnClick(house, list, news) {
  list.addEventListener("click", async (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    list.inert = true;
    history.pushState(null, "", link.hash);
    await joinAtOnce(house, null).catch((error) => {
      history.replaceState(null, "", "#/");
      list.inert = false;
      news.textContent = explain(error);
    });
  });
}
