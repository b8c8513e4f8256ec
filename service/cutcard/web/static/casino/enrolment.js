/** What a phrase's keys ask of the house. Only public keys and signatures are sent. */

import { hash } from "../fair/encoding.js";
import { NoAnswer, Refusal } from "../play/api.js";
import { newPhrase } from "../play/phrase.js";
import { playKey, secretsFrom, withdrawalKey } from "../play/secrets.js";
import { preference } from "./preferences.js";
import { counted, Mistake } from "./words.js";

/** @import { Secrets } from "../play/secrets.js" */
/** @import { House, Player } from "./house.js" */

/**
 * @typedef {{play_key: string, withdrawal_key: string}} PublicKeys
 * @typedef {PublicKeys & {id: string, effective: string}} KeyChange
 * @typedef {{account: {statement: PublicKeys} | null, change: KeyChange | null}} SigningKeys
 * @typedef {{name?: string | null, terms?: string | undefined, invitation?: string | undefined}} Application
 */

const API_KEY_BYTES = 32;
const MINUTE_MS = 60_000;

/** Its keys are tried, so that a browser which cannot sign says so before any words are shown. @param {House} house */
export async function newPhraseAt(house) {
  const phrase = await newPhrase();
  const secrets = await secretsFrom(phrase, house.id);
  await publicKeys(secrets);
  return { phrase, secrets };
}

/** @param {Secrets} secrets @returns {Promise<PublicKeys>} */
export async function publicKeys({ play, withdrawal }) {
  return { play_key: (await playKey(play)).hex, withdrawal_key: (await withdrawalKey(withdrawal)).hex };
}

/**
 * Names the last `?ref=` that this browser came by. An invitation that replaces a lost phrase gives a `change`,
 * and its session is of no use.
 * @param {House} house @param {Secrets} secrets @param {Application} application
 */
export async function signUp(house, secrets, application) {
  const { key, signed } = await newSignIn(house, secrets);
  const body = { ...application, ...(await publicKeys(secrets)), signed };
  const send = (/** @type {string | null} */ referrer) =>
    house.api.send("POST", "sign-up", { ...body, referrer }, { once: true }).catch(explainLongWait);
  /** @type {{player: string, change: KeyChange | null}} */
  const { player, change } = await send(preference(`referrer.${house.id}`)).catch(async (error) => {
    if (!(error instanceof Refusal && error.member === "referrer")) throw error;
    const reply = await send(null);
    house.news = "Nobody has the referral code in your link, so you joined without one.";
    return reply;
  });
  return { session: { key, player, secrets }, change };
}

/** @param {unknown} error */
function explainLongWait(error) {
  if (!(error instanceof NoAnswer && error.wait > MINUTE_MS)) throw error;
  const wait = counted(Math.ceil(error.wait / MINUTE_MS), "minute");
  throw new Mistake(
    `Too many accounts have been made from your network. Keep this page open, and try again in ${wait}.`,
  );
}

/** Gives the session. @param {House} house @param {Secrets} secrets */
export async function signIn(house, secrets) {
  const { key, signed } = await newSignIn(house, secrets);
  const { player } = await house.api.send("POST", "sign-in", { signed }, { once: true });
  return { key, player, secrets };
}

/** @param {House} house @param {Secrets} secrets the old phrase's @param {KeyChange} change */
export async function stopKeyChange(house, secrets, change) {
  const key = await withdrawalKey(secrets.withdrawal);
  const signed = await key.sign({ type: "cutcard.stop-key-change.v1", house: house.id, change: change.id });
  await house.api.post("key-changes/stop", { signed });
}

/** @param {Player} player @returns {Promise<SigningKeys>} */
export function readSigningKeys({ api }) {
  return api.get("me/signing-keys");
}

/** This device makes its own API key, and signs for the key's hash. @param {House} house @param {Secrets} secrets */
async function newSignIn(house, secrets) {
  const base64 = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(API_KEY_BYTES))));
  const key = `ccp_${base64.replaceAll("+", "-").replaceAll("/", "_").replace("=", "")}`;
  const statement = { type: "cutcard.sign-in.v1", house: house.id, api_key_hash: await hash(key) };
  return { key, signed: await (await withdrawalKey(secrets.withdrawal)).sign(statement) };
}
