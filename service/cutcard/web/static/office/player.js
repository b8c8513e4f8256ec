/** One player, in the sections that the key may read. */

import { tabs } from "./browsing.js";
import { keysSection } from "./player-keys.js";
import { limitsSection } from "./player-limits.js";
import { ledgerSection, paymentsSection, roundsSection } from "./player-lists.js";
import { overviewSection } from "./player-overview.js";
import { searchPage } from "./player-search.js";

/** @import { Visit } from "./router.js" */
/** @typedef {{available: string, held: string, withdraw_only?: string | null}} Balance */

/**
 * @typedef {{name: string | null, reference: string | null, referrer: string | null, referral_code: string,
 *   state: string, time: string, cool_off_until: string | null, self_exclusion_until: string | null,
 *   balances: Record<string, Balance>}} Account
 */

/** `account` is null where the key may read only the player's money. @typedef {{id: string, name: string, path: string, account: Account | null}} Player */

const OVERVIEW = { title: "Overview", scopes: ["support", "players", "cashier"], build: overviewSection };
const SECTIONS = [
  OVERVIEW,
  { title: "Rounds", scopes: ["support", "players"], build: roundsSection },
  { title: "Ledger", scopes: ["support"], build: ledgerSection },
  { title: "Payments", scopes: ["support", "cashier"], build: paymentsSection },
  { title: "Limits", scopes: ["support", "players"], build: limitsSection },
  { title: "Keys", scopes: ["support", "players"], build: keysSection },
];

/** @param {Visit} visit */
export async function playersPage(visit) {
  const { office, id, query } = visit;
  if (!id) return searchPage(visit);
  const path = `players/${id}`;
  const account = office.may("support", "players") ? await office.read(path) : null;
  /** @type {Player} */
  const player = { id, name: account?.name ?? id, path, account };
  visit.retitle(player.name);
  const allowed = SECTIONS.filter(({ scopes }) => office.may(...scopes));
  const section = allowed.find(({ title }) => title.toLowerCase() === query.get("show")) ?? OVERVIEW;
  return [
    tabs(
      allowed.map(({ title }) => [title, `#/${path}?show=${title.toLowerCase()}`]),
      section.title,
    ),
    ...(await section.build(visit, player)),
  ];
}
