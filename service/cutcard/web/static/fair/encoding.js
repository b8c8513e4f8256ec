/** The protocol's bytes: canonical JSON (RFC 8785), hex and SHA-256. */

const HEX_OF_BYTE = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const ENCODER = new TextEncoder();

/** @param {string} text */
export function utf8(text) {
  return ENCODER.encode(text);
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return bytes.reduce((hex, byte) => hex + HEX_OF_BYTE[byte], "");
}

/** @param {string} hex */
export function fromHex(hex) {
  return new Uint8Array(hex.length / 2).map((_, at) => Number.parseInt(hex.slice(2 * at, 2 * at + 2), 16));
}

/** @param {unknown} value @returns {string} */
export function canonical(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const members = Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1));
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${canonical(member)}`).join(",")}}`;
}

/** @param {BufferSource} bytes */
export async function sha256(bytes) {
  return toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

/** @param {string} text */
export function hash(text) {
  return sha256(utf8(text));
}

/** @param {unknown} value */
export function digest(value) {
  return hash(canonical(value));
}
