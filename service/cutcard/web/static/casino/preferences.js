/** What this browser remembers besides the journal and the session: the currency, chips and switches. */

/** The table's switches, as they are until the player flips them. */
const SWITCHES = { pairPlus: "on", bestPlay: "off", sound: "off" };

/** @param {string} name */
export function preference(name) {
  return localStorage.getItem(`cutcard.${name}`);
}

/** @param {string} name @param {string} value */
export function savePreference(name, value) {
  localStorage.setItem(`cutcard.${name}`, value);
}

/** @param {keyof typeof SWITCHES} name */
export function isOn(name) {
  return (preference(name) ?? SWITCHES[name]) === "on";
}

/** Gives whether it is now on. @param {keyof typeof SWITCHES} name */
export function toggle(name) {
  savePreference(name, isOn(name) ? "off" : "on");
  return isOn(name);
}
