/** What this browser remembers besides the journal: the player's key, currency and chips. */

/** @typedef {{key: string, player: string}} Session */

/** @param {string} name */
export function preference(name) {
  return localStorage.getItem(`cutcard.${name}`);
}

/** @param {string} name @param {string} value */
export function savePreference(name, value) {
  localStorage.setItem(`cutcard.${name}`, value);
}

/** @param {string} house @returns {Session | null} */
export function savedSession(house) {
  const name = `cutcard.session.${house}`;
  return JSON.parse(sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "null");
}

/** @param {string} house @param {Session} session @param {boolean} outlivesTab */
export function saveSession(house, session, outlivesTab) {
  forgetSession(house);
  (outlivesTab ? localStorage : sessionStorage).setItem(`cutcard.session.${house}`, JSON.stringify(session));
}

/** @param {string} house */
export function forgetSession(house) {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(`cutcard.session.${house}`);
}
