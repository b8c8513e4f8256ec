/** A player's place at one table, and what the house says of it. */

import { digest } from "../fair/encoding.js";
import { readLine } from "../fair/shapes.js";
import { heed } from "./alarm.js";
import { judgeDeck, judgeEpoch } from "./trust-rules/seats.js";

/** @import { Commitment, Signed } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Secrets } from "./secrets.js" */
/** @import { Trust } from "./trust.js" */
/** @import { Round, Table } from "./types.js" */

/**
 * A player who has `secrets` signs every bet and decision.
 * @typedef {{api: Api, trust: Trust, journal: Journal, table: Table, secrets: Secrets | undefined,
 *   decimals: Map<string, number>}} Place
 */

/**
 * The seat as the house has it, with its commitment checked.
 * @param {Place} place @param {Signed<Commitment> | null} saved @param {unknown[]} lines evidence, if it was restored
 * @returns {Promise<{commitment: Signed<Commitment>, round: Round | null}>}
 */
export async function takeSeat(place, saved, ...lines) {
  const reply = await place.api.post(tablePath(place, "seat"), undefined, "commitment");
  const commitment = await place.trust.statement(reply.commitment, "cutcard.commitment.v1");
  await checkDeck(place, saved, commitment, ...lines);
  return { commitment, round: reply.round };
}

/** @param {Place} place @param {Signed<Commitment> | null} saved @param {Signed<Commitment>} offered @param {unknown[]} lines */
export async function checkDeck({ trust, journal, table }, saved, offered, ...lines) {
  const epochs = { saved: saved?.statement.epoch ?? null, offered: offered.statement.epoch };
  heed(judgeEpoch, epochs, ...lines, offered);
  const rules = await digest(table.rules);
  const expected = { house: trust.house, player: journal.player, table: table.id, rules };
  heed(judgeDeck, { expected, saved: saved?.statement ?? null, offered: offered.statement }, offered);
}

/** The house's proofs of this seat from `first` up to `current`, or the first of them; not yet checked. @param {Place} place @param {Commitment} first @param {Commitment} current */
export async function proofsBetween({ api, table }, first, current) {
  const lines = await api.lines(`proofs?${new URLSearchParams({ table: table.id, from: first.time })}`);
  const proofs = lines.map(readLine).filter((line) => "record" in line);
  return proofs.filter(
    ({ commitment: { statement } }) =>
      statement.epoch === first.epoch &&
      statement.number >= first.number &&
      statement.number < current.number,
  );
}

/** @param {Place} place @param {string} action */
export function tablePath({ table }, action) {
  return `tables/${encodeURIComponent(table.id)}/${action}`;
}

/** The house names a round after its deck. @param {Signed<Commitment>} commitment */
export function roundIdOf({ statement }) {
  return `rnd_${statement.deck_hash.slice(0, 24)}`;
}
