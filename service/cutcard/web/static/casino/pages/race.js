/** The Bet Race: a race's leaderboard, the player's place in it, and their prizes. */

import { element, facts, table } from "../../ui/dom.js";
import { choice, field, note, panel } from "../widgets.js";
import { cutTo, money, when } from "../words.js";
import { entrantView, prizeList, prizesPanel } from "./prizes.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Visit } from "../router.js" */
/** @typedef {{rank: number, pseudonym: string, counted_usd: string, prize: string | null}} Entry */

/** @param {Visit} visit */
export async function racePage({ player: { api } }) {
  /** @type {{races: {id: string, name: string, state: string}[]}} */
  const { races } = await api.get("races");
  const first = races.find(({ state }) => state === "running") ?? races[0];
  const prizes = await prizesPanel(api);
  if (!first)
    return [
      panel("No race yet", note("When the house announces one, every hand that you play counts.")),
      prizes,
    ];
  const picker = choice(
    races.map(({ id, name, state }) => [id, `${name} (${state})`]),
    first.id,
  );
  const board = element("div", {}, await leaderboard(api, first.id));
  picker.addEventListener("change", async () => {
    const wanted = picker.value;
    const shown = await leaderboard(api, wanted);
    if (wanted === picker.value) board.replaceChildren(shown);
  });
  return [...(races.length > 1 ? [field("Race", picker)] : []), board, prizes];
}

/** @param {Api} api @param {string} id */
async function leaderboard(api, id) {
  /** @type {{race: any, players: number, leaders: Entry[], you: Entry | null}} */
  const { race, players, leaders, you } = await api.get(`races/${encodeURIComponent(id)}/leaderboard`);
  const entries = you && you.rank > leaders.length ? [...leaders, you] : leaders;
  const rows = entries.map(({ rank, pseudonym, counted_usd: usd, prize }) => [
    `${rank}`,
    entrantView(pseudonym, you?.pseudonym),
    `$${cutTo(usd, 2)}`,
    prize ? money(prize, race.currency) : "–",
  ]);
  return panel(
    race.name,
    facts([
      ["State", race.state],
      ["Runs", `${when(race.start)} to ${when(race.end)}`],
      ["Prizes", prizeList(race)],
      ["Your place", you ? `${you.rank} of ${players}` : "Play a hand to enter"],
    ]),
    rows.length > 0 && table("Leaderboard", ["Rank", "Player", "Wagered", "Prize"], rows),
    race.waiting_rounds > 0 && note(`${race.waiting_rounds} rounds wait for a dollar rate, and will count.`),
  );
}
