/** Splits a file into JSON values: one value or array laid out in any way, or else one value a line. */

import { JsonReader, Unreadable } from "./json.js";
import { giveWay } from "./pace.js";

/** @typedef {{line: number, value: unknown, flaw: string | null}} Item */

const MAX_FILE_BYTES = 256 * 1024 * 1024;

/**
 * A file's text. `FileReader`, unlike `Blob.text`, honours a UTF-16 byte order mark.
 * @param {Blob} file @returns {Promise<string>}
 */
export function readText(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_BYTES) throw new Unreadable("it is over 256 MiB; use cutcard-verify for it");
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Unreadable("the browser cannot open it (is it a folder?)"));
    reader.readAsText(file);
  });
}

/** @param {string} text @returns {Promise<Item[]>} */
export async function splitItems(text) {
  const reader = new JsonReader(withoutMark(text));
  const lineHere = lineCounter(reader);
  try {
    return await documentItems(reader, lineHere);
  } catch (error) {
    const broken = flawed(lineHere(), error);
    const items = await lineItems(text);
    // A damaged pretty-printed file has one fault, not one on every line.
    return items.some(({ value }) => value instanceof Object && Object.keys(value).length > 0)
      ? items
      : [broken];
  }
}

/** @param {JsonReader} reader @param {() => number} lineHere */
async function documentItems(reader, lineHere) {
  const next = () => ({ line: lineHere(), ...reader.read() });
  /** @type {Item[]} */
  const items = [];
  if (reader.peek() === "") return items;
  if (!reader.take("[")) {
    items.push(next());
  } else if (!reader.take("]")) {
    do {
      await giveWay();
      items.push(next());
    } while (reader.take(","));
    reader.expect("]");
  }
  reader.expectEnd();
  return items;
}

/** @param {string} text */
async function lineItems(text) {
  /** @type {Item[]} */
  const items = [];
  for (const [index, line] of text.split("\n").entries()) {
    await giveWay();
    try {
      for (const item of await documentItems(new JsonReader(withoutMark(line)), () => index + 1))
        items.push(item);
    } catch (error) {
      items.push(flawed(index + 1, error));
    }
  }
  return items;
}

/** The line of the reader's next token, counted on from the previous call. @param {JsonReader} reader */
function lineCounter(reader) {
  let line = 1;
  let lineEnd = reader.text.indexOf("\n");
  return () => {
    reader.peek();
    for (; lineEnd !== -1 && lineEnd < reader.position; line += 1) {
      lineEnd = reader.text.indexOf("\n", lineEnd + 1);
    }
    return line;
  };
}

/** Files that were joined end to end carry a byte order mark on later lines too. @param {string} text */
function withoutMark(text) {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

/** @param {number} line @param {unknown} error @returns {Item} */
function flawed(line, error) {
  if (!(error instanceof Unreadable)) throw error;
  return { line, value: null, flaw: error.message };
}
