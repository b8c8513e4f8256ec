/** The two ways in which a check stops play. */

/** @import { Stop } from "./types.js" */

export class Alarm extends Error {
  /** @param {Stop["kind"]} kind @param {string} code @param {string} message @param {unknown[]} lines */
  constructor(kind, code, message, lines) {
    super(message);
    this.kind = kind;
    this.code = code;
    this.lines = lines;
  }
}

/** What no honest house does. @param {string} code @param {string} message @param {unknown[]} lines what it sent */
export function fault(code, message, ...lines) {
  return new Alarm("fault", code, message, lines);
}

/** What may be honest, so the player may choose to go on. @param {string} code @param {string} message @param {unknown[]} lines */
export function surprise(code, message, ...lines) {
  return new Alarm("surprise", code, message, lines);
}
