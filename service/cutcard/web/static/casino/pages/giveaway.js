/** The Daily giveaway: the player's tickets in each draw, its winners, and the file that proves them. */

import { download, element, facts, table } from "../../ui/dom.js";
import { button, dated, note, panel, showDialog } from "../widgets.js";
import { cutTo, money, when } from "../words.js";
import { listing } from "./listing.js";
import { entrantView, prizeList, prizesPanel } from "./prizes.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Visit } from "../router.js" */

/**
 * @typedef {{id: string, name: string, state: string, start: string, end: string, currency: string,
 *   prizes: string[], seed_hash: string, beacon: {round: number, time: string} | null, entrants: number,
 *   tickets: string, you: {pseudonym: string, tickets: string},
 *   winners: {place: number, pseudonym: string, prize: string, withheld: boolean}[]}} Draw
 */

const TICKET_DECIMALS = 4;

/** @param {Visit} visit */
export async function giveawayPage({ player: { api } }) {
  const cellsOf = (/** @type {Draw} */ draw) => [
    dated(draw.name, draw.end),
    draw.state,
    cutTo(draw.you.tickets, TICKET_DECIMALS),
    button("Details", () => showDialog(draw.name, ...drawView(api, draw))),
  ];
  const [open, all, prizes] = await Promise.all([
    api.get("tickets?state=open"),
    listing(api, "tickets", "draws", ["Draw", "State", "Your tickets", "More"], cellsOf),
    prizesPanel(api),
  ]);
  const running = /** @type {Draw[]} */ (open.draws).filter(({ state }) => state === "running");
  const today = running.map((draw) => panel(draw.name, ...drawView(api, draw)));
  return [
    note("Each US dollar that you wager is a ticket in that day's draw."),
    ...(today.length > 0
      ? today
      : [panel("No draw today", note("The house is not running a giveaway just now."))]),
    panel("All draws", all.node),
    prizes,
  ];
}

/** @param {Api} api @param {Draw} draw */
function drawView(api, draw) {
  const { id, state, currency, beacon, you } = draw;
  const winners = draw.winners.map(({ place, pseudonym, prize, withheld }) => [
    `${place}`,
    entrantView(pseudonym, you.pseudonym),
    withheld ? "withheld" : money(prize, currency),
  ]);
  const save = async () =>
    download(`${id}-${state}.jsonl`, await api.text(`draws/${encodeURIComponent(id)}/file`));
  const [yours, everyones] = [you.tickets, draw.tickets].map((tickets) => cutTo(tickets, TICKET_DECIMALS));
  return [
    facts([
      ["Your tickets", `${yours} of ${everyones}`],
      ["Prizes", prizeList(draw)],
      ["Closes", when(draw.end)],
      ["Your pseudonym", element("code", {}, you.pseudonym)],
      ["Seed's hash", element("code", {}, draw.seed_hash)],
      [
        "Beacon",
        beacon
          ? `drand round ${beacon.round}. Save the frozen list before ${when(beacon.time)}.`
          : "None, so a house with players of its own could steer this draw.",
      ],
    ]),
    winners.length > 0 && table("Winners", ["Place", "Player", "Prize"], winners),
    note(
      "This page does not check draws. Give the file to cutcard-verify, which works out the winners again.",
    ),
    button("Download the draw", save),
  ];
}
