/** The Bet Race: a race's leaderboard, the player's place in it, and their prizes. */

import { element, facts, table } from "../../ui/dom.js";
import { choice, field, note, panel, valued, warning } from "../widgets.js";
import { counted, dollars, ordinal, when } from "../words.js";
import { follow } from "./following.js";
import {
  countdown,
  entrantView,
  prizeList,
  prizesPanel,
  rulePanel,
  runCountdowns,
  stateName,
} from "./prizes.js";
import { BARRED, barFrom, isOpen, readBoard, soonest } from "./standing.js";

/** @import { Visit } from "../router.js" */
/** @import { Valuer } from "../widgets.js" */
/** @import { Account, Board, Entry, Period } from "./standing.js" */

const PLACES = 100;

/** @param {Visit} visit */
export async function racePage(visit) {
  const { api, purse } = visit.player;
  // The race that was shown first stays when it ends, so that the player sees how it did.
  let chosen = "";
  const read = async () => {
    /** @type {[{races: Period[]}, Account]} */
    const [{ races }, account] = await Promise.all([api.get("races"), api.get("me")]);
    chosen ||= (soonest(races.filter(isOpen))[0] ?? races[0])?.id ?? "";
    return { races, account, board: chosen ? await readBoard(api, chosen, PLACES) : null };
  };
  const picker = (/** @type {Period[]} */ races) => {
    const made = choice(
      races.map((race) => [race.id, `${race.name} (${stateName(race).toLowerCase()})`]),
      chosen,
    );
    made.addEventListener("change", () => {
      chosen = made.value;
      shown.refresh();
    });
    return field("Race", made);
  };
  const [shown, prizes] = await Promise.all([
    follow(
      visit,
      read,
      ({ races, account, board }) => [
        races.length > 1 && picker(races),
        board
          ? racePanel(purse, board, account)
          : panel("No race yet", note("The house has announced none.")),
      ],
      { isPolled: true },
    ),
    prizesPanel(visit),
  ]);
  runCountdowns(visit.signal);
  return [shown.node, rulePanel("Whoever wagers the most US dollars leads."), prizes];
}

/** @param {Valuer} valuer @param {Board} board @param {Account} account */
function racePanel(valuer, board, account) {
  const { race } = board;
  const waiting = race.waiting_rounds;
  return panel(
    race.name,
    facts([
      ["State", countdown(race)],
      ["Runs", `${when(race.start)} to ${when(race.end)}`],
      race.state !== "cancelled" && ["Prizes", prizeList(valuer, race)],
      ["Your place", placeText(board, account)],
    ]),
    warning(whyNoPrize(board, account)),
    leaderboard(valuer, board, account),
    waiting > 0 && note(`Still to count, once there is a dollar rate: ${counted(waiting, "round")}.`),
  );
}

/** @param {Board} board @param {Account} account */
export function placeText({ race, players, you }, account) {
  if (you) return `${ordinal(you.rank)} of ${players}`;
  if (!isOpen(race) || race.state === "counting" || barFrom(account, race)) return "Not entered";
  return race.state === "running" ? "Play a hand to enter" : "Play a hand to enter, once it starts";
}

/** @param {Board} board @param {Account} account */
export function whyNoPrize({ race, you }, account) {
  if (race.state === "cancelled") return "The house cancelled this race, so nobody wins a prize.";
  const bar = barFrom(account, race);
  if (bar) return `You win no prize in this race, because ${bar}.`;
  const wasPassedOver = race.state === "closed" && you && !you.prize && you.rank <= race.prizes.length;
  return wasPassedOver ? `You won no prize, because your account was ${BARRED} when the race ended.` : "";
}

/** The house tells nobody of an exclusion while a race runs, so the player's own is allowed for here. @param {Valuer} valuer @param {Board} board @param {Account} account */
export function leaderboard(valuer, { race, leaders, you }, account) {
  const passedOver = you && barFrom(account, race) ? you.rank : Number.POSITIVE_INFINITY;
  const prizeOf = (/** @type {Entry} */ { rank, prize }) =>
    rank < passedOver ? prize : rank > passedOver && race.prizes[rank - 2];
  const rows = (you && you.rank > leaders.length ? [...leaders, you] : leaders).map((entry) => {
    const prize = prizeOf(entry);
    return [
      element("span", { class: "entrant" }, `${entry.rank} `, entrantView(entry.pseudonym, you?.pseudonym)),
      dollars(entry.counted_usd),
      prize ? valued(valuer, prize, race.currency) : "–",
    ];
  });
  return rows.length > 0 && table(`Leaders of ${race.name}`, ["Player", "Wagered", "Prize"], rows);
}
