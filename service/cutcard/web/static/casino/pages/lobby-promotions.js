/** The race and the giveaway as the lobby shows them: the time left, and the places as they change. */

import { element, facts } from "../../ui/dom.js";
import { inDollars } from "../typed-amount.js";
import { twoLines, warning } from "../widgets.js";
import { counted } from "../words.js";
import { follow } from "./following.js";
import { ownTickets, whyNoTickets } from "./giveaway.js";
import { countdown, prizeList, runCountdowns } from "./prizes.js";
import { leaderboard, placeText, whyNoPrize } from "./race.js";
import { readStandings, soonest, ticketCount } from "./standing.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { House } from "../house.js" */
/** @import { Valuer } from "../widgets.js" */
/** @import { Account, Board, Draw, Period, Standings } from "./standing.js" */

/** @typedef {keyof typeof TITLES} Kind */
/** @typedef {{rates: {currency: string, rate: string}[]}} Rates */

const PLACES = 3;
const TITLES = { race: "Bet Race", giveaway: "Giveaway" };

/** Gives a line of countdowns for the top of the lobby, and the places for below its tables. @param {House} house @param {AbortSignal} signal */
export async function promotionsViews({ api, player }, signal) {
  const countdowns = element("p", { class: "countdowns" });
  /** @returns {Promise<[Standings, Account | null, Rates]>} */
  const read = () =>
    player
      ? Promise.all([readStandings(player.api, 1, PLACES), player.api.get("me"), api.get("rates")])
      : Promise.all([readPublic(api), null, api.get("rates")]);
  const draw = (/** @type {[Standings, Account | null, Rates]} */ [{ boards, draws }, account, rates]) => {
    const [board, giveaway, valuer] = [boards[0], draws[0], valuerAt(rates)];
    countdowns.replaceChildren(
      board ? countdownLink("race", board.race) : "",
      giveaway ? countdownLink("giveaway", giveaway) : "",
    );
    return [
      board ? raceCard(valuer, board, account) : null,
      giveaway ? drawCard(valuer, giveaway, account) : null,
    ];
  };
  const { node: places } = await follow({ player, signal }, read, draw, { isPolled: true });
  runCountdowns(signal);
  places.classList.add("promotions");
  return { countdowns, places };
}

/** A visitor has no purse to value prizes with. @param {Rates} rates @returns {Valuer} */
function valuerAt({ rates }) {
  return {
    inDollars: (units, code) => inDollars(units, rates.find(({ currency }) => currency === code)?.rate),
  };
}

/** @param {Kind} kind @param {Period} period */
function countdownLink(kind, period) {
  return element("a", { class: "button", href: `#/${kind}` }, twoLines(TITLES[kind], countdown(period)));
}

/** Only players see a race's places. @param {Api} api @returns {Promise<Standings>} */
async function readPublic(api) {
  const [{ races }, { draws }] = await Promise.all([
    api.get("races?state=open"),
    api.get("draws?state=open"),
  ]);
  return {
    boards: soonest(races).map((race) => ({ race, players: 0, leaders: [], you: null })),
    draws: soonest(draws),
  };
}

/** @param {Valuer} valuer @param {Board} board @param {Account | null} account */
function raceCard(valuer, board, account) {
  return card(
    "race",
    board.race,
    facts([
      ["Prizes", prizeList(valuer, board.race)],
      ["Your place", account ? placeText(board, account) : "Sign in to see the places"],
    ]),
    account && warning(whyNoPrize(board, account)),
    account && leaderboard(valuer, board, account),
  );
}

/** @param {Valuer} valuer @param {Draw} draw @param {Account | null} account */
function drawCard(valuer, draw, account) {
  return card(
    "giveaway",
    draw,
    facts([
      ["Prizes", prizeList(valuer, draw)],
      account && ["Your tickets", ownTickets(draw, account)],
      ["All tickets", `${ticketCount(draw.tickets)}, held by ${counted(draw.entrants, "player")}`],
    ]),
    account && warning(whyNoTickets(draw, account)),
  );
}

/** @param {Kind} kind @param {Period} period @param {Child[]} children */
function card(kind, period, ...children) {
  const title = `${TITLES[kind]}: ${period.name}`;
  return element(
    "section",
    { class: "panel", "aria-label": title },
    element(
      "header",
      {},
      element("h2", {}, element("a", { href: `#/${kind}` }, title)),
      element("p", { class: "badge good" }, countdown(period)),
    ),
    ...children,
  );
}
