/** The Daily giveaway: the player's tickets in each draw, its winners, and the files that prove them. */

import { download, element, facts, table } from "../../ui/dom.js";
import { keyButton } from "../evidence.js";
import { button, command, note, panel, showDialog, twoLines, valued, warning } from "../widgets.js";
import { counted, ordinal, utcDay, when } from "../words.js";
import { follow } from "./following.js";
import { PAGE, readNewest } from "./listing.js";
import {
  countdown,
  entrantView,
  prizeList,
  prizesPanel,
  rulePanel,
  runCountdowns,
  stateName,
} from "./prizes.js";
import { BARRED, barFrom, ticketCount, ticketsText } from "./standing.js";

/** @import { Visit } from "../router.js" */
/** @import { Account, Draw } from "./standing.js" */

/** @param {Visit} visit */
export async function giveawayPage(visit) {
  const { api } = visit.player;
  let wanted = PAGE;
  /** @returns {Promise<[{draws: Draw[]}, {items: Draw[], hasMore: boolean}, Account]>} */
  const read = () =>
    Promise.all([api.get("tickets?state=open"), readNewest(api, "tickets", "draws", wanted), api.get("me")]);
  const showMore = () => {
    wanted += PAGE;
    draws.refresh();
  };
  const [draws, prizes] = await Promise.all([
    follow(
      visit,
      read,
      ([open, { items, hasMore }, account]) => [
        ...runningPanels(visit, open.draws, account),
        panel("All draws", drawsTable(visit, items, account), hasMore && button("Show more", showMore)),
      ],
      { isPolled: true },
    ),
    prizesPanel(visit),
  ]);
  runCountdowns(visit.signal);
  const rule = "Each US dollar that counts is a ticket in that day's draw, and days follow UTC.";
  return [draws.node, rulePanel(rule), prizes];
}

/** @param {Visit} visit @param {Draw[]} draws @param {Account} account */
function runningPanels(visit, draws, account) {
  const running = draws.filter(({ state }) => state === "running");
  if (running.length === 0)
    return [panel("No draw today", note("The house is not running a giveaway just now."))];
  return running.map((draw) => panel(draw.name, ...drawView(visit, draw, account)));
}

/** @param {Visit} visit @param {Draw[]} draws @param {Account} account */
function drawsTable(visit, draws, account) {
  const rows = draws.map((draw) => [
    twoLines(utcDay(draw.start), draw.name, stateName(draw)),
    ownTickets(draw, account),
    button("Details", () => showDialog(draw.name, ...drawView(visit, draw, account)), {
      "aria-label": `Details of ${draw.name}, ${utcDay(draw.start)}`,
    }),
  ]);
  return rows.length > 0 ? table("Draws", ["Draw", "Your tickets", "More"], rows) : note("None yet.");
}

/** Those that can win. @param {Draw} draw @param {Account} account */
export function ownTickets(draw, account) {
  return ticketCount(!draw.you || barFrom(account, draw) ? "0" : draw.you.tickets);
}

/** @param {Draw} draw @param {Account} account */
export function whyNoTickets(draw, account) {
  if (draw.state === "cancelled" || draw.state === "void")
    return "This draw was called off, so nobody wins it.";
  if (draw.you?.left_out)
    return `Your tickets were left out, because your account was ${BARRED} when the day ended.`;
  const [bar, earned = "0"] = [barFrom(account, draw), draw.you?.tickets];
  const what =
    earned === "0" ? "You are left out of this draw" : `This draw leaves out your ${ticketsText(earned)}`;
  return bar && `${what}, because ${bar}.`;
}

/** @param {Visit} visit @param {Draw} draw @param {Account} account */
function drawView(visit, draw, account) {
  const { purse } = visit.player;
  const { currency, beacon, you, waiting_rounds: waiting } = draw;
  const winners = draw.winners.map(({ place, pseudonym, prize, withheld }) => [
    element("span", { class: "entrant" }, `${ordinal(place)} `, entrantView(pseudonym, you?.pseudonym)),
    withheld ? `Withheld: ${BARRED}` : valued(purse, prize, currency),
  ]);
  return [
    facts([
      ["Day", `${utcDay(draw.start)}, UTC`],
      ["State", countdown(draw)],
      ["Closes", when(draw.end)],
      ["Your tickets", `${ownTickets(draw, account)} of ${ticketCount(draw.tickets)}`],
      ["Prizes", prizeList(purse, draw)],
    ]),
    warning(whyNoTickets(draw, account)),
    waiting > 0 && note(`Still to count, once there is a dollar rate: ${counted(waiting, "round")}.`),
    winners.length > 0 && table("Winners", ["Winner", "Prize"], winners),
    element("h3", {}, "Check it yourself"),
    facts([
      ["Your pseudonym", element("code", {}, you?.pseudonym ?? "")],
      ["Seed's hash", element("code", {}, draw.seed_hash)],
      [
        "Beacon",
        beacon
          ? `drand round ${beacon.round}. Save the frozen list before ${when(beacon.time)}.`
          : "None, so a house with players of its own could steer this draw.",
      ],
    ]),
    ...filesView(visit, draw),
  ];
}

/** @param {Visit} visit @param {Draw} draw */
function filesView({ house, player }, { id }) {
  const name = `cutcard-${id}.jsonl`;
  const save = async () => download(name, await player.api.text(`draws/${encodeURIComponent(id)}/file`));
  return [
    note("This page does not check draws. Save both files, and this command works out the winners again."),
    element("div", { class: "row" }, button("Download the draw", save), keyButton(house)),
    command(`cutcard-verify --key house.pem --player ${player.id} ${name}`),
  ];
}
