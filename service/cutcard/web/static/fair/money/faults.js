/** Makes the faults of the money checks. An error is a fault with the line that shows it. */

/** @import { Fault, Place } from "../types.js" */
/** @typedef {Fault & Place} MoneyError */

/** @param {string} code @param {string} message @returns {Fault} */
export function houseFault(code, message) {
  return { code, blame: "house", message };
}

/** @param {string} code @param {string} message @returns {Fault} */
export function fileFault(code, message) {
  return { code, blame: "file", message };
}

/** @param {{place: Place}} line @param {string} code @param {string} message @returns {MoneyError} */
export function houseError({ place }, code, message) {
  return { ...houseFault(code, message), ...place };
}

/** @param {{place: Place}} line the one that calls for what is missing @param {string} message @returns {MoneyError} */
export function missing({ place }, message) {
  return { ...fileFault("missing", message), ...place };
}
