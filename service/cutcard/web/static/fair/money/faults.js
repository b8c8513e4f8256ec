/** Makes the faults of the money checks. */

/** @import { Fault } from "../types.js" */

/** @param {string} code @param {string} message @returns {Fault} */
export function houseFault(code, message) {
  return { code, blame: "house", message };
}

/** @param {string} code @param {string} message @returns {Fault} */
export function fileFault(code, message) {
  return { code, blame: "file", message };
}
