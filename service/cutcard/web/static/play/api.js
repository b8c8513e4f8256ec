/** Calls the public API. Where the outcome is unknown the same request goes again, until it is known. */

import { judgeReply } from "./trust-rules/replies.js";

const TIMEOUT_MS = 20_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5_000;
const LONGEST_WAIT_MS = 60_000;
const JSON_LINES = "application/x-ndjson";
const MAX_REPLY_CHARACTERS = 16_000_000;

/** The house's own 4xx: the request changed nothing. */
export class Refusal extends Error {
  /** @param {{code: string, detail: string, member?: string | null, wait?: number}} problem */
  constructor({ code, detail, member, wait = 0 }) {
    super(member && detail.startsWith(`${member}: `) ? detail.slice(member.length + 2) : detail);
    this.code = code;
    this.member = member;
    /** The milliseconds after which the same request may pass, where the house says. */
    this.wait = wait;
  }
}

/** Thrown by a request that is not safe to repeat, where no answer came. */
export class NoAnswer extends Error {
  /** @param {number} wait the milliseconds after which to try again, or 0 where nobody said */
  constructor(wait) {
    super("The house is busy or out of reach. Try again shortly.");
    this.wait = wait;
  }
}

/** Tells of `offline` and `online` as requests fail and succeed, and of a refused key as `unauthorized`. */
export class Api extends EventTarget {
  /** @param {string | null} key */
  constructor(key) {
    super();
    /** @type {Record<string, string>} */
    this.headers = key === null ? {} : { Authorization: `Bearer ${key}` };
  }

  /** @param {string} path @param {string} [member] @returns {Promise<any>} */
  get(path, member) {
    return this.send("GET", path, undefined, { member });
  }

  /** @param {string} path @param {unknown} [body] @param {string} [member] @returns {Promise<any>} */
  post(path, body, member) {
    return this.send("POST", path, body, { member });
  }

  /**
   * @param {string} method @param {string} path below /v1/ @param {unknown} [body]
   * @param {{once?: boolean, before?: () => void, member?: string | undefined,
   *   read?: (reply: Response) => Promise<unknown>}} [options]
   *   `before` runs ahead of each attempt, and may throw. A reply that lacks `member` is not the house's
   * @returns {Promise<any>}
   */
  async send(
    method,
    path,
    body,
    { once = false, before, member, read = (reply) => readJson(reply, member) } = {},
  ) {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      before?.();
      const { value, problem, wait = 0 } = await this.#attempt(method, path, body, read);
      if (value !== undefined || problem) this.dispatchEvent(new Event("online"));
      if (value !== undefined) return value;
      if (problem?.code === "unauthorized") this.dispatchEvent(new Event("unauthorized"));
      if (problem) throw new Refusal(problem);
      if (once) throw new NoAnswer(wait);
      this.dispatchEvent(new Event("offline"));
      await new Promise((resolve) => setTimeout(resolve, Math.max(pause, Math.min(wait, LONGEST_WAIT_MS))));
    }
  }

  /** @param {string} path @returns {Promise<string>} */
  text(path) {
    return this.send("GET", path, undefined, { read: (reply) => asJsonLines(reply).text() });
  }

  /** The first whole lines of a JSON Lines reply, parsed. @param {string} path @returns {Promise<unknown[]>} */
  lines(path) {
    return this.send("GET", path, undefined, { read: firstLines });
  }

  /** @param {string} method @param {string} path @param {unknown} body @param {(reply: Response) => Promise<unknown>} read */
  async #attempt(method, path, body, read) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const reply = await fetch(`v1/${path}`, {
        method,
        headers: body === undefined ? this.headers : { ...this.headers, "Content-Type": "application/json" },
        body: body === undefined ? null : JSON.stringify(body),
        cache: "no-store",
        signal: abort.signal,
      });
      // An export may take longer than any time-out, so long as it has begun.
      const contentType = reply.headers.get("Content-Type");
      if (contentType === JSON_LINES || contentType?.startsWith("text/csv")) clearTimeout(timer);
      if (reply.ok) return { value: await read(reply) };
      const wait = 1000 * (Number(reply.headers.get("Retry-After")) || 0);
      const problem = await reply.json().catch(() => null);
      const { kind } = judgeReply({ status: reply.status, content_type: contentType, body: problem });
      return kind === "retry" ? { wait } : { problem: { ...problem, wait } };
    } catch {
      // No connection, or a reply that was cut short or came from a proxy: the outcome is unknown.
      return {};
    } finally {
      clearTimeout(timer);
    }
  }
}

/** @param {Response} reply @param {string} [member] */
async function readJson(reply, member) {
  const value = await reply.json();
  if (member && !(member in value)) throw new TypeError("the reply is not the house's");
  return value;
}

/** @param {Response} reply */
function asJsonLines(reply) {
  if (!reply.headers.get("Content-Type")?.startsWith(JSON_LINES))
    throw new TypeError("the reply is not the house's");
  return reply;
}

/** @param {Response} reply */
async function firstLines(reply) {
  const reader = asJsonLines(reply).body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (reader && text.length < MAX_REPLY_CHARACTERS) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  await reader?.cancel();
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
