/** Reads files into their distinct lines, sorted by kind. Nothing here checks a signature. */

import { digest } from "./encoding.js";
import { splitItems } from "./files.js";
import { Unreadable } from "./json.js";
import { successorOf } from "./keys.js";
import { postingOf } from "./money/entries.js";
import { giveWay } from "./pace.js";
import { isComplaint, isPlayersLine, readSavedLine } from "./shapes.js";

/** @import { Item } from "./files.js" */
/** @import { Posting } from "./money/entries.js" */
/** @import { Requests } from "./money/withdrawals.js" */
/** @import { SavedLine } from "./shapes.js" */
/** @import { Bet, Complaint, Place, PlayerSigned, Proof, Rotation, Signed, Withdrawal } from "./types.js" */
/** @typedef {{name: string, text: string}} Source */

export class Lines {
  /** @type {{place: Place, proof: Proof}[]} */
  proofs = [];
  /** The house's bare statements. @type {{place: Place, signed: Signed}[]} */
  statements = [];
  /** Bare bets, by their digest. @type {Map<string, PlayerSigned<Bet>>} */
  bets = new Map();
  /** @type {Requests} */
  requests = new Map();
  /** Ledger entries, by their digest. @type {Map<string | null, Posting>} */
  entries = new Map();
  /** The first lines of exports, by their digest. @type {Map<string, Place>} */
  exportStarts = new Map();
  /** One for each fault reported, whatever was seen. @type {Map<string, Complaint>} */
  complaints = new Map();
  /** @type {({message: string} & Place)[]} */
  unreadable = [];
  /** The names of files that are of another kind altogether, such as pictures. @type {string[]} */
  foreign = [];
  /** @type {Set<string>} */
  #digests = new Set();

  get count() {
    return this.#digests.size;
  }

  /** A relay line and a bare decision are only counted. @param {SavedLine} value @param {Place} place */
  async add(value, place) {
    const identity = await digest(value);
    if (this.#digests.has(identity)) return;
    this.#digests.add(identity);
    if ("record" in value) this.proofs.push({ place, proof: value });
    else if (isComplaint(value)) this.complaints.set(JSON.stringify([value.code, value.summary]), value);
    else if (isBet(value)) this.bets.set(identity, value);
    else if (isRequest(value)) this.requests.set(identity, value);
    else if ("change" in value) this.entries.set(identity, postingOf(value, identity, place));
    else if ("type" in value && value.type === "cutcard.export.v1") this.exportStarts.set(identity, place);
    else if ("statement" in value && !isPlayersLine(value)) this.statements.push({ place, signed: value });
  }
}

/** @param {SavedLine} value @returns {value is PlayerSigned<Bet>} */
function isBet(value) {
  return "statement" in value && value.statement.type === "cutcard.bet.v1";
}

/** @param {SavedLine} value @returns {value is PlayerSigned<Withdrawal>} */
function isRequest(value) {
  return "statement" in value && value.statement.type === "cutcard.withdrawal.v1";
}

/** @param {SavedLine} value @returns {value is Signed<Rotation>} */
export function isRotation(value) {
  return "statement" in value && value.statement.type === "cutcard.rotation.v1";
}

/** @param {Source[]} sources @param {AbortSignal} [signal] */
export async function readSources(sources, signal) {
  const lines = new Lines();
  for (const { name: file, text } of sources) {
    const unreadable = [];
    const items = await splitItems(text);
    for (const item of items) {
      await giveWay();
      signal?.throwIfAborted();
      const value = await readOrExplain(item);
      if (typeof value === "string") unreadable.push({ message: value, file, line: item.line });
      else await lines.add(value, { file, line: item.line });
    }
    // Every line of ours names its type in quotes, so a file with none is not merely damaged.
    if (items.length > 0 && unreadable.length === items.length && !text.includes('"cutcard.')) {
      lines.foreign.push(file);
      lines.unreadable.push({ message: "this is not a file of Cutcard proofs", file, line: 0 });
    } else {
      lines.unreadable = lines.unreadable.concat(unreadable);
    }
  }
  return lines;
}

/** The line, or why it is unreadable. @param {Item} item */
async function readOrExplain({ value: raw, flaw }) {
  // What a client saw may be any JSON, such as a fraction, and no signature rests on it.
  if (flaw !== null && !isComplaint(raw)) return flaw;
  try {
    const value = readSavedLine(raw);
    if (isRotation(value)) await successorOf(value.statement);
    return value;
  } catch (error) {
    if (error instanceof Unreadable) return error.message;
    throw error;
  }
}
