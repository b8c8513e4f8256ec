/** A player's place at one table, and what the house says of it. */

import { readLine } from "../fair/shapes.js";
import { checkSeat } from "./witness.js";

/** @import { Commitment, Signed } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Trust } from "./trust.js" */
/** @import { Round, Table } from "./types.js" */
/** @typedef {{api: Api, trust: Trust, journal: Journal, table: Table}} Place */

/** The seat as the house has it, with its commitment checked. @param {Place} place @returns {Promise<{commitment: Signed<Commitment>, round: Round | null}>} */
export async function takeSeat({ api, trust, journal, table }) {
  const reply = await api.post(`tables/${encodeURIComponent(table.id)}/seat`);
  const commitment = await trust.statement(reply.commitment, "cutcard.commitment.v1");
  await checkSeat(commitment, trust.house, journal.player, table);
  return { commitment, round: reply.round };
}

/** The house's proofs of this seat, from a deck on; not yet checked. @param {Place} place @param {Commitment} first */
export async function proofsFrom({ api, table }, { time, epoch, number }) {
  const lines = await api.lines(`proofs?${new URLSearchParams({ table: table.id, from: time })}`);
  const proofs = lines.map(readLine).filter((line) => "record" in line);
  return proofs.filter(
    ({ commitment: { statement } }) => statement.epoch === epoch && statement.number >= number,
  );
}
