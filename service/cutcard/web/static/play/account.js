/** The house's signed word that this account's keys are ours. It is what makes an unsigned round a fault. */

import { heed, withheld } from "./alarm.js";
import { playKey, withdrawalKey } from "./secrets.js";
import { judgeAccount } from "./trust-rules/seats.js";

/** @import { Place } from "./place.js" */
/** @import { Secrets } from "./secrets.js" */

const TERMS = /** @type {const} */ (["epoch", "play_key", "withdrawal_key"]);

/**
 * Checks, saves and gives the statement. Where a restore has lost the keys, registers them again.
 * @param {Place} place @param {Secrets} secrets @param {string} epoch
 */
export async function checkAccount({ api, trust, journal }, secrets, epoch) {
  const [play, withdrawal] = await Promise.all([playKey(secrets.play), withdrawalKey(secrets.withdrawal)]);
  const keys = { play_key: play.hex, withdrawal_key: withdrawal.hex };
  const saved = await journal.account();
  const ours = {
    house: trust.house,
    player: journal.player,
    epoch,
    ...keys,
    saved: saved?.statement ?? null,
  };
  const check = async (/** @type {{account: unknown, change?: {effective: string} | null}} */ reply) => {
    const account = reply.account ? await trust.statement(reply.account, "cutcard.account.v1") : null;
    const seen = { ...ours, account: account?.statement ?? null, change: reply.change ?? null };
    heed(judgeAccount, seen, account);
    if (!account) return null;
    // One that is signed again from a later deck must not excuse an unsigned round since the first.
    if (saved && TERMS.every((name) => saved.statement[name] === account.statement[name])) return saved;
    await journal.saveAccount(account);
    return account;
  };
  const account =
    (await check(await api.get("me/signing-keys", "account"))) ??
    (await check(await api.post("me/signing-keys", keys, "account")));
  if (!account) throw withheld("account", "The house took your keys, and did not sign for them.");
  return account;
}
