/** What makes a value readable: exactly the protocol's members, each of the right type and spelling. */

import { isAmount, isSum } from "./amount.js";
import { utf8 } from "./encoding.js";
import { quote, Unreadable } from "./json.js";

/** @import { Complaint, Entry, ExportStart, PlayerSigned, PlayerStatement, Proof, Relay, Signed, Statement } from "./types.js" */
/** @typedef {Proof | Signed | PlayerSigned | Complaint | Relay | Entry | ExportStart} SavedLine */
/** @typedef {(value: unknown, path: string) => void} Shape */

/** @param {unknown} value @returns {value is Record<string, unknown>} */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {string} wanted @param {(value: unknown) => boolean} accepts @returns {Shape} */
function must(wanted, accepts) {
  return (value, path) => {
    if (!accepts(value)) throw new Unreadable(`${path} must be ${wanted}`);
  };
}

/** @param {string} wanted @param {(text: string) => boolean} accepts */
function spelt(wanted, accepts) {
  return must(wanted, (value) => typeof value === "string" && accepts(value));
}

/** @param {number} count */
function hexDigits(count) {
  return spelt(`${count} lower-case hex digits`, (text) => text.length === count && /^[0-9a-f]+$/.test(text));
}

/** @param {string[]} choices */
function oneOf(...choices) {
  return spelt(choices.map(quote).join(" or "), (text) => choices.includes(text));
}

/** @param {Shape} shape @returns {Shape} */
function nullable(shape) {
  return (value, path) => (value === null ? undefined : shape(value, path));
}

/** @param {unknown} value @param {string} path */
function membersOf(value, path) {
  if (!isObject(value)) throw new Unreadable(`${path} must be an object`);
  return value;
}

/** @param {Record<string, Shape>} shapes @returns {Shape} */
function exactly(shapes) {
  return (value, path) => {
    const members = membersOf(value, path);
    const unknown = Object.keys(members).find((name) => !Object.hasOwn(shapes, name));
    if (unknown !== undefined) throw new Unreadable(`${path} has an unknown member ${quote(unknown)}`);
    for (const [name, shape] of Object.entries(shapes)) {
      if (!Object.hasOwn(members, name)) throw new Unreadable(`${path} lacks the member "${name}"`);
      shape(members[name], `${path}.${name}`);
    }
  };
}

/** @param {Shape} nameShape @param {Shape} valueShape @returns {Shape} */
function mapOf(nameShape, valueShape) {
  return (value, path) => {
    for (const [name, member] of Object.entries(membersOf(value, path))) {
      nameShape(name, `the name ${quote(name)} in ${path}`);
      valueShape(member, `${quote(name)} in ${path}`);
    }
  };
}

/** @param {Shape} shape @returns {Shape} */
function listOf(shape, most = Number.POSITIVE_INFINITY) {
  return (value, path) => {
    if (!Array.isArray(value)) throw new Unreadable(`${path} must be a list`);
    if (value.length > most) throw new Unreadable(`${path} must have at most ${most} items`);
    for (const [index, item] of value.entries()) shape(item, `${path}[${index}]`);
  };
}

/** One of several shapes, told apart by a member. @param {string} tag @param {Record<string, Shape>} shapes */
function taggedBy(tag, shapes) {
  const tagShape = oneOf(...Object.keys(shapes));
  return /** @type {Shape} */ (value, path) => {
    const name = membersOf(value, path)[tag];
    tagShape(name, `${path}.${tag}`);
    shapes[String(name)]?.(value, path);
  };
}

/** @param {string} text */
function isTime(text) {
  // The round trip refuses days such as 30 February, which Date rolls over.
  return /^(?!0000)\d{4}-/.test(text) && new Date(text).toJSON() === text;
}

/** Whether `text` may be a client seed. @param {string} text */
export function isSeed(text) {
  return /^[ -~\u0080-\ud7ff\ue000-\u{10ffff}]+$/u.test(text) && utf8(text).length <= 128;
}

/** @param {unknown} value */
function isPositive(value) {
  return Number.isSafeInteger(value) && Number(value) >= 1;
}

const TEXT = spelt("a string", () => true);
const FLAG = must("true or false", (value) => typeof value === "boolean");
const POSITIVE = must("a positive integer", isPositive);
const COUNT = must("an integer from 0 up", (value) => value === 0 || isPositive(value));
const HASH = hexDigits(64);
const HEX = spelt("lower-case hex", (text) => /^[0-9a-f]+$/.test(text) && text.length % 2 === 0);
const TIME = spelt("a UTC time such as 2026-01-01T00:00:00.000Z", isTime);
const DAY = spelt("a day such as 2026-01-01", (text) => isTime(`${text}T00:00:00.000Z`));
const SEED = spelt("1 to 128 bytes of UTF-8 with no control character", isSeed);
const NAME = spelt("ASCII", (text) => /^\p{ASCII}*$/u.test(text));
const AMOUNT = spelt('an amount such as "0.5": a string with no sign, exponent or needless zero', isAmount);
const AMOUNTS = mapOf(NAME, AMOUNT);
const SUM = spelt('a sum such as "-0.5": a string with no plus, exponent or needless zero', isSum);
const FIGURES = exactly({ available: SUM, held: SUM, withdraw_only: SUM, in_play: SUM, debt: SUM });

const HAND_ROWS = ["straight_flush", "three_of_a_kind", "straight", "flush"];
const THREE_CARD_PAYTABLE = nullable(mapOf(oneOf("mini_royal", ...HAND_ROWS, "pair"), POSITIVE));
const RULES = taggedBy("game", {
  "three-card-poker": exactly({
    game: TEXT,
    ante_required: FLAG,
    tie: oneOf("push", "player"),
    ante_bonus: THREE_CARD_PAYTABLE,
    ante_bonus_when: oneOf("always", "play", "win"),
    pair_plus: THREE_CARD_PAYTABLE,
    fold_loses_side_bets: FLAG,
    six_card: nullable(mapOf(oneOf("royal_flush", "four_of_a_kind", "full_house", ...HAND_ROWS), POSITIVE)),
    six_card_max_win: nullable(AMOUNTS),
  }),
  "red-dog": exactly({
    game: TEXT,
    decks: must("an integer from 1 to 8", (value) => isPositive(value) && Number(value) <= 8),
    spread: must(
      "a list of odds",
      (value) => Array.isArray(value) && value.length > 0 && value.every(isPositive),
    ),
    three_of_a_kind: POSITIVE,
  }),
});

const COMMON = { type: TEXT, key: HASH, time: TIME };
const BET_TERMS = { commitment: HASH, currency: TEXT, bets: AMOUNTS, client_seed_hash: HASH };
const AT_POSITION = {
  ...COMMON,
  house: TEXT,
  epoch: TIME,
  player: TEXT,
  number: COUNT,
  head: nullable(HASH),
};
const PATH = listOf(exactly({ side: oneOf("left", "right"), hash: HASH, sum: SUM }), 64);
const STATEMENTS = {
  "cutcard.commitment.v1": exactly({
    ...COMMON,
    house: TEXT,
    epoch: TIME,
    player: TEXT,
    table: TEXT,
    number: POSITIVE,
    rules: HASH,
    deck_hash: HASH,
    previous: nullable(HASH),
  }),
  "cutcard.acceptance.v1": exactly({ ...COMMON, ...BET_TERMS }),
  "cutcard.acceptance.v2": exactly({ ...COMMON, ...BET_TERMS, reserved: AMOUNT, bet: HASH }),
  "cutcard.account.v1": exactly({
    ...COMMON,
    house: TEXT,
    epoch: TIME,
    player: TEXT,
    play_key: HASH,
    withdrawal_key: HASH,
    decks: mapOf(NAME, POSITIVE),
  }),
  "cutcard.rotation.v1": exactly({ ...COMMON, new_key: TEXT }),
  "cutcard.reversal.v1": exactly({ ...COMMON, record: HASH, reason: TEXT }),
  "cutcard.balances.v1": exactly({
    ...AT_POSITION,
    balances: mapOf(NAME, FIGURES),
    addresses: mapOf(NAME, TEXT),
    decks: mapOf(NAME, POSITIVE),
    restores: listOf(exactly({ epoch: TIME, reconciled: nullable(TIME) })),
    covers: nullable(exactly({ after: COUNT, proofs: COUNT, lines: listOf(HASH) })),
  }),
  "cutcard.payout.v1": exactly({
    ...AT_POSITION,
    withdrawal: TEXT,
    currency: TEXT,
    amount: AMOUNT,
    fee: AMOUNT,
    address: TEXT,
    reference: TEXT,
    request: nullable(HASH),
    state: TEXT,
    transaction_id: nullable(TEXT),
  }),
  "cutcard.liabilities.v1": exactly({
    ...COMMON,
    house: TEXT,
    epoch: TIME,
    day: DAY,
    number: POSITIVE,
    previous: nullable(HASH),
    currencies: mapOf(NAME, exactly({ hash: HASH, total: SUM })),
  }),
  "cutcard.inclusion.v1": exactly({
    ...AT_POSITION,
    root: HASH,
    leaves: listOf(exactly({ currency: NAME, amount: SUM, salt: HASH, path: PATH })),
  }),
};

const PLAYER_STATEMENTS = {
  "cutcard.bet.v1": exactly({
    type: TEXT,
    key: HASH,
    ...BET_TERMS,
    reserved: AMOUNT,
    nonce: hexDigits(32),
  }),
  "cutcard.decision.v1": exactly({
    type: TEXT,
    key: HASH,
    acceptance: HASH,
    dealt: TEXT,
    decision: TEXT,
    amount: nullable(AMOUNT),
  }),
  "cutcard.withdrawal.v1": exactly({
    type: TEXT,
    key: HASH,
    house: TEXT,
    player: TEXT,
    currency: TEXT,
    address: TEXT,
    reference: TEXT,
    amount: AMOUNT,
    fee: AMOUNT,
  }),
};

/** @param {Statement["type"]} [type] any type where absent */
function signed(type) {
  const statement = taggedBy("type", type === undefined ? STATEMENTS : { [type]: STATEMENTS[type] });
  return exactly({ statement, signature: HEX });
}

/** @param {PlayerStatement["type"]} [type] any type where absent */
function playerSigned(type) {
  const shapes = type === undefined ? PLAYER_STATEMENTS : { [type]: PLAYER_STATEMENTS[type] };
  return exactly({ statement: taggedBy("type", shapes), signature: hexDigits(128) });
}

const RECORD = {
  time: TIME,
  commitment: HASH,
  acceptance: nullable(HASH),
  ending: oneOf("settled", "reshuffled", "expired", "voided"),
  salt: HASH,
  deck: TEXT,
  client_seed: nullable(SEED),
  dealt: TEXT,
  currency: nullable(TEXT),
  bets: AMOUNTS,
  decision: nullable(TEXT), // Any other word is a decision that was not offered: illegal, yet readable.
  returns: AMOUNTS,
};
const COMMITMENT = signed("cutcard.commitment.v1");
const PROOF = taggedBy("type", {
  "cutcard.proof.v1": exactly({
    type: TEXT,
    rules: RULES,
    commitment: COMMITMENT,
    acceptance: nullable(signed("cutcard.acceptance.v1")),
    record: exactly({ type: oneOf("cutcard.record.v1"), ...RECORD }),
    receipt: COMMITMENT,
  }),
  "cutcard.proof.v2": exactly({
    type: TEXT,
    rules: RULES,
    commitment: COMMITMENT,
    bet: playerSigned("cutcard.bet.v1"),
    acceptance: signed("cutcard.acceptance.v2"),
    decision: nullable(playerSigned("cutcard.decision.v1")),
    record: exactly({ type: oneOf("cutcard.record.v2"), ...RECORD, signed_decision: nullable(HASH) }),
    receipt: COMMITMENT,
  }),
});

const ENTRY = exactly({
  type: oneOf("cutcard.entry.v1"),
  player: TEXT,
  number: POSITIVE,
  time: TIME,
  currency: NAME,
  cause: TEXT,
  subject: TEXT,
  reason: nullable(TEXT),
  reference: nullable(TEXT),
  change: FIGURES,
  previous: nullable(HASH),
});
const EXPORT_START = exactly({ type: TEXT, house: TEXT, player: TEXT, time: TIME });
const COMPLAINT = exactly({ type: TEXT, summary: TEXT, code: TEXT, seen: must("an object", isObject) });
const RELAY = exactly({
  type: TEXT,
  url: TEXT,
  round: TEXT,
  client_seed: SEED,
  signed: nullable(playerSigned("cutcard.decision.v1")),
});

/** Throws `Unreadable` unless `value` is a proof. @param {unknown} value */
export function readProof(value) {
  PROOF(value, "proof");
  return /** @type {Proof} */ (value);
}

/** Throws `Unreadable` unless `value` is a ledger entry. @param {unknown} value */
export function readEntry(value) {
  ENTRY(value, "entry");
  return /** @type {Entry} */ (value);
}

/**
 * Throws `Unreadable` unless `value` is a signed statement, of `type` where one is given.
 * @template {Statement["type"]} Type
 * @param {unknown} value @param {Type} [type]
 */
export function readSigned(value, type) {
  signed(type)(value, "signed");
  return /** @type {Signed<Extract<Statement, {type: Type}>>} */ (value);
}

/** One line of the house's export. @param {unknown} value @returns {Proof | Signed} */
export function readLine(value) {
  if (!isObject(value) || !("statement" in value || "type" in value)) {
    throw new Unreadable("this is neither a proof nor a signed statement");
  }
  const { type } = isObject(value.statement) ? value.statement : value;
  if (typeof type === "string" && type.startsWith("cutcard.draw")) {
    throw new Unreadable("this belongs to a giveaway draw; draws are checked by cutcard-verify, not here");
  }
  return "type" in value ? readProof(value) : readSigned(value);
}

/**
 * Throws `Unreadable` unless `value` has the form of a player's statement, of `type` where one is given.
 * @template {PlayerStatement["type"]} Type
 * @param {unknown} value @param {Type} [type]
 */
export function readPlayerSigned(value, type) {
  playerSigned(type)(value, "signed");
  return /** @type {PlayerSigned<Extract<PlayerStatement, {type: Type}>>} */ (value);
}

/** Whether the line claims to be a player's statement. @param {unknown} value @returns {value is PlayerSigned} */
export function isPlayersLine(value) {
  const type = isObject(value) && isObject(value.statement) ? value.statement.type : null;
  return typeof type === "string" && Object.hasOwn(PLAYER_STATEMENTS, type);
}

/** Whether the line claims to be the first of an evidence file. @param {unknown} value @returns {value is Complaint} */
export function isComplaint(value) {
  return isObject(value) && value.type === "cutcard.evidence.v1";
}

/** One line of an export, a journal or evidence. @param {unknown} value @returns {SavedLine} */
export function readSavedLine(value) {
  if (isComplaint(value)) {
    COMPLAINT(value, "evidence");
    return value;
  }
  if (isObject(value) && value.type === "cutcard.relay.v1") {
    RELAY(value, "relay");
    return /** @type {Relay} */ (value);
  }
  if (isObject(value) && value.type === "cutcard.export.v1") {
    EXPORT_START(value, "export");
    return /** @type {ExportStart} */ (value);
  }
  if (isObject(value) && value.type === "cutcard.entry.v1") return readEntry(value);
  return isPlayersLine(value) ? readPlayerSigned(value) : readLine(value);
}
