/** Where a player stands in the races and draws that are open, and what keeps them from a prize. */

import { counted, cutTo, money, ordinal, until } from "../words.js";

/** @import { Api } from "../../play/api.js" */

/**
 * @typedef {{name: string | null, state: string, reason: string | null, cool_off_until: string | null,
 *   self_exclusion_until: string | null}} Account
 * @typedef {{id: string, name: string, state: string, start: string, end: string, currency: string,
 *   prizes: string[], waiting_rounds: number}} Period a race or a draw
 * @typedef {{rank: number, pseudonym: string, counted_usd: string, prize: string | null}} Entry
 * @typedef {{race: Period, players: number, leaders: Entry[], you: Entry | null}} Board
 * @typedef {Period & {seed_hash: string, beacon: {round: number, time: string} | null, entrants: number,
 *   tickets: string, you?: {pseudonym: string, tickets: string, left_out: boolean},
 *   winners: {place: number, pseudonym: string, prize: string, withheld: boolean}[]}} Draw
 * @typedef {{boards: Board[], draws: Draw[]}} Standings
 */

const TICKET_DECIMALS = 4;
const OPEN_STATES = ["scheduled", "running", "counting"];
export const BARRED = "on a break, self-excluded or closed";

/** Those that end soonest come first. @param {Api} api a player's @param {number} mostRaces @param {number} places @returns {Promise<Standings>} */
export async function readStandings(api, mostRaces, places) {
  const [{ races }, { draws }] = await Promise.all([
    api.get("races?state=open"),
    api.get("tickets?state=open"),
  ]);
  const boards = soonest(races)
    .slice(0, mostRaces)
    .map(({ id }) => readBoard(api, id, places));
  return { boards: await Promise.all(boards), draws: soonest(draws) };
}

/** @param {Api} api @param {string} id @param {number} places @returns {Promise<Board>} */
export function readBoard(api, id, places) {
  return api.get(`races/${encodeURIComponent(id)}/leaderboard?limit=${places}`);
}

/** Those that are running, and then the rest, each by its end. @template {Period} Kind @param {Kind[]} periods */
export function soonest(periods) {
  const order = (/** @type {Period} */ { state, end }) => `${state === "running" ? 0 : 1} ${end}`;
  return [...periods].sort((one, other) => order(one).localeCompare(order(other)));
}

/** @param {Period} period */
export function isOpen({ state }) {
  return OPEN_STATES.includes(state);
}

/** Why the player can win nothing in an open race or draw, or "" where they can. @param {Account} account @param {Period} period */
export function barFrom({ state, cool_off_until: coolOff, self_exclusion_until: exclusion }, period) {
  if (!isOpen(period)) return "";
  if (state === "closed") return "your account is closed";
  if (exclusion && exclusion > period.end) return `you are self-excluded ${until(exclusion)}`;
  return coolOff && coolOff > period.end ? `you are on a break ${until(coolOff)}` : "";
}

/** What a break that ends at this time would cost the player, as things stand. @param {Standings} standings @param {number} end */
export function forfeits({ boards, draws }, end) {
  const endsFirst = (/** @type {Period} */ period) => Date.parse(period.end) < end;
  const prizes = boards.map(
    ({ race, you }) =>
      endsFirst(race) &&
      you?.prize &&
      `${money(you.prize, race.currency)} for ${ordinal(you.rank)} place in ${race.name}`,
  );
  const tickets = draws.map(
    ({ you, ...draw }) =>
      endsFirst(draw) && you && you.tickets !== "0" && `${ticketsText(you.tickets)} in ${draw.name}`,
  );
  return [...prizes, ...tickets].flatMap((text) => text || []);
}

/** @param {string} tickets */
export function ticketCount(tickets) {
  return cutTo(tickets, TICKET_DECIMALS);
}

/** @param {string} tickets */
export function ticketsText(tickets) {
  return counted(ticketCount(tickets), "ticket");
}

/** What the house has done to the account, and why; "" where it is active. @param {Account} account */
export function restriction({ state, reason }) {
  if (state === "active") return "";
  const effect = state === "closed" ? "you cannot bet, but can still withdraw" : "you cannot bet or withdraw";
  return `Your account is ${state}: ${effect}.${reason ? ` The house's reason: ${reason}` : ""}`;
}
