/**
 * Who is signed in. A key that is kept for one tab is out of the other tabs' reach, so each session notes how many
 * sign-outs the browser has seen, and ends with the next. That holds for a tab that is asleep or reopened too.
 */

import { preference, savePreference } from "./preferences.js";

/** @import { Secrets } from "../play/secrets.js" */

/**
 * The words themselves are kept only for a demo's player who has yet to save them.
 * @typedef {{key: string, player: string, secrets?: Secrets, unsavedPhrase?: string | undefined,
 *   signOuts?: number}} Session
 */

/** @param {string} house @returns {Session | null} */
export function savedSession(house) {
  for (const storage of [sessionStorage, localStorage]) {
    const session = sessionIn(storage, house);
    if (session && (session.signOuts ?? 0) === signOuts(house)) return session;
    if (session) storage.removeItem(nameFor(house));
  }
  return null;
}

/** @param {string} house @param {Session} session @param {boolean} outlivesTab */
export function saveSession(house, session, outlivesTab) {
  const text = JSON.stringify({ ...session, signOuts: signOuts(house) });
  (outlivesTab ? localStorage : sessionStorage).setItem(nameFor(house), text);
}

/** Wherever this key is kept. @param {string} house @param {string} key @param {Partial<Session>} changes */
export function amendSession(house, key, changes) {
  for (const storage of [sessionStorage, localStorage]) {
    const session = sessionIn(storage, house);
    if (session?.key === key) storage.setItem(nameFor(house), JSON.stringify({ ...session, ...changes }));
  }
}

/** Leaves any other key that this browser holds. @param {string} house @param {string} key */
export function forgetKey(house, key) {
  for (const storage of [sessionStorage, localStorage]) {
    if (sessionIn(storage, house)?.key === key) storage.removeItem(nameFor(house));
  }
}

/** @param {string} house */
export function endEverySession(house) {
  savePreference(`sign-outs.${house}`, `${signOuts(house) + 1}`);
  localStorage.removeItem(nameFor(house));
}

/** @param {string} house */
function signOuts(house) {
  return Number(preference(`sign-outs.${house}`));
}

/** @param {Storage} storage @param {string} house @returns {Session | null} */
function sessionIn(storage, house) {
  return JSON.parse(storage.getItem(nameFor(house)) ?? "null");
}

/** @param {string} house */
function nameFor(house) {
  return `cutcard.session.${house}`;
}
