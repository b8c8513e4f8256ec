/** The race and the giveaway as the lobby shows them: the time left, and the places as they change. */

import { element, facts } from "../../ui/dom.js";
import { inDollars } from "../typed-amount.js";
import { warning } from "../widgets.js";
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

const PLACES = 3;

/** @param {House} house @param {AbortSignal} signal */
export async function promotionsView({ api, player }, signal) {
  /** @returns {Promise<[Standings, Account | null, {rates: {currency: string, rate: string}[]}]>} */
  const read = () =>
    player
      ? Promise.all([readStandings(player.api, 1, PLACES), player.api.get("me"), player.api.get("rates")])
      : Promise.all([readPublic(api), null, api.get("rates")]);
  const { node } = await follow(
    { player, signal },
    read,
    ([
      {
        boards: [board],
        draws: [draw],
      },
      account,
      { rates },
    ]) => {
      /** @type {Valuer} */
      const valuer = {
        inDollars: (units, code) => inDollars(units, rates.find(({ currency }) => currency === code)?.rate),
      };
      return [board ? raceCard(valuer, board, account) : null, draw ? drawCard(valuer, draw, account) : null];
    },
    { isPolled: true },
  );
  runCountdowns(signal);
  node.classList.add("promotions");
  return node;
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
    "#/race",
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
    "#/giveaway",
    draw,
    facts([
      ["Prizes", prizeList(valuer, draw)],
      account && ["Your tickets", ownTickets(draw, account)],
      ["All tickets", `${ticketCount(draw.tickets)}, held by ${counted(draw.entrants, "player")}`],
    ]),
    account && warning(whyNoTickets(draw, account)),
  );
}

/** @param {string} href @param {Period} period @param {Child[]} children */
function card(href, period, ...children) {
  const title = element("h2", {}, element("a", { href }, period.name));
  return element(
    "section",
    { class: "panel", "aria-label": period.name },
    element("header", {}, title, element("p", { class: "badge good" }, countdown(period))),
    ...children,
  );
}
