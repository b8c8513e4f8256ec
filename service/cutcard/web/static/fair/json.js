/**
 * Strict JSON. `JSON.parse` keeps the last of two members with one name and reads `1.0` as `1`, so two
 * programs could see different values in one signed text. This reader refuses whatever is ambiguous.
 */

const MAX_DEPTH = 32;
const MAX_VALUE_CHARACTERS = 1024 * 1024;
const SPACE = /[ \t\r\n]*/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Input that is not what the protocol describes. The message names the cause. */
export class Unreadable extends Error {}

/** A cursor over JSON text. Broken syntax throws; a well-formed but forbidden value is a `flaw`. */
export class JsonReader {
  position = 0;
  #start = 0;
  /** @type {string | null} */
  #flaw = null;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /** @returns {{value: unknown, flaw: string | null}} */
  read() {
    this.#start = this.position;
    this.#flaw = null;
    const value = this.#value(1);
    this.#limitSize();
    return { value, flaw: this.#flaw };
  }

  /** Skips spaces and gives the next character, or "" at the end. */
  peek() {
    SPACE.lastIndex = this.position;
    SPACE.test(this.text);
    this.position = SPACE.lastIndex;
    return this.text.charAt(this.position);
  }

  /** @param {string} character */
  take(character) {
    const found = this.peek() === character;
    if (found) this.position += 1;
    return found;
  }

  /** @param {string} character */
  expect(character) {
    if (!this.take(character)) throw this.#expected(`'${character}'`);
  }

  expectEnd() {
    if (this.peek() !== "")
      throw new Unreadable("more text follows the JSON value; put one value on each line");
  }

  /** @param {string} wanted */
  #expected(wanted) {
    const cause = this.peek() === "" ? "the text ends too early" : `expected ${wanted}`;
    return new Unreadable(`not JSON: ${cause}`);
  }

  #limitSize() {
    if (this.position - this.#start > MAX_VALUE_CHARACTERS) {
      throw new Unreadable(`a value is longer than ${MAX_VALUE_CHARACTERS} characters`);
    }
  }

  /** @param {number} depth @returns {unknown} */
  #value(depth) {
    if (depth > MAX_DEPTH) throw new Unreadable(`values are nested more than ${MAX_DEPTH} deep`);
    this.#limitSize();
    if (this.take("{")) return this.#object(depth);
    if (this.take("[")) return this.#array(depth);
    return this.peek() === '"' ? this.#string() : this.#literal();
  }

  /** @param {number} depth */
  #object(depth) {
    const members = new Map();
    if (this.take("}")) return {};
    do {
      if (this.peek() !== '"') throw this.#expected("a member's name in straight double quotes");
      const name = this.#string();
      if (members.has(name)) this.#flaw ??= `the member ${quote(name)} is repeated`;
      this.expect(":");
      members.set(name, this.#value(depth + 1));
    } while (this.take(","));
    this.expect("}");
    return Object.fromEntries(members);
  }

  /** @param {number} depth */
  #array(depth) {
    /** @type {unknown[]} */
    const items = [];
    if (this.take("]")) return items;
    do items.push(this.#value(depth + 1));
    while (this.take(","));
    this.expect("]");
    return items;
  }

  /** @returns {string} */
  #string() {
    const { text, position: start } = this;
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
    if (end >= text.length) throw new Unreadable("not JSON: the text ends inside a string");
    const value = unquote(text.slice(start, end + 1));
    this.position = end + 1;
    if (LONE_SURROGATE.test(value)) this.#flaw ??= "a string holds a lone surrogate";
    return value;
  }

  /** @returns {unknown} */
  #literal() {
    LITERAL.lastIndex = this.position;
    const token = LITERAL.exec(this.text)?.[0];
    if (token === undefined) throw this.#expected("a value");
    this.position += token.length;
    const value = JSON.parse(token);
    if (typeof value === "number" && !(Number.isSafeInteger(value) && String(value) === token)) {
      this.#flaw ??= `the number ${quote(token)} is not a small integer, plainly spelt`;
    }
    return value;
  }
}

/** @param {string} token @returns {string} */
function unquote(token) {
  try {
    return JSON.parse(token);
  } catch {
    throw new Unreadable("not JSON: a string holds a line break, a control character or a bad escape");
  }
}

/** Somebody else's text, shortened and quoted for a message. @param {string} text */
export function quote(text) {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
