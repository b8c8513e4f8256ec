/** The verifier page's form. A verdict is only ever shown beside the very input that it judged. */

import { readText } from "../fair/files.js";
import { judge } from "../fair/history.js";
import { Unreadable } from "../fair/json.js";
import { KeyRing, readKeys } from "../fair/keys.js";
import { byId, element } from "../ui/dom.js";
import { sentence } from "../ui/steps.js";
import { readPlayerKeys } from "./player-keys.js";
import { reportView, verdictView } from "./report.js";
import { WHERE_THE_KEY_IS } from "./verdict.js";

/** @import { Source } from "../fair/lines.js" */

const form = byId("inputs", HTMLFormElement);
const keyText = byId("key-text", HTMLTextAreaElement);
const proofText = byId("proof-text", HTMLTextAreaElement);
const playerKeyText = byId("player-key", HTMLTextAreaElement);
const strict = byId("strict", HTMLInputElement);
const progress = byId("progress", HTMLProgressElement);
const result = byId("result", HTMLElement);

/** @type {Source[]} */
const files = [];
let run = new AbortController();

function discardResult() {
  run.abort();
  run = new AbortController();
  progress.hidden = true;
  result.replaceChildren();
}

/** @param {HTMLElement} view */
function show(view) {
  progress.hidden = true;
  result.replaceChildren(view);
  byId("verdict", HTMLElement).focus({ preventScroll: true });
  // What the file says of itself stands above the verdict, and is to be read first.
  result.scrollIntoView();
}

/** @param {string} title @param {string} text */
function showProblem(title, text) {
  show(verdictView({ tone: "warn", title, text }));
}

/** @param {unknown} error */
function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

async function showKeys() {
  const pem = keyText.value;
  const lines = await readKeys(pem).then(
    (keys) =>
      keys.map(({ fingerprint }) => element("p", {}, "Fingerprint ", element("code", {}, fingerprint))),
    (error) =>
      pem.trim() === "" ? [] : [element("p", { class: "warn" }, `Not usable: ${reasonOf(error)}.`)],
  );
  if (pem === keyText.value) byId("key-status", HTMLElement).replaceChildren(...lines);
}

function showFiles() {
  const items = files.map((file) => {
    const remove = element("button", { type: "button", "aria-label": `Remove ${file.name}` }, "✕");
    remove.onclick = () => {
      files.splice(files.indexOf(file), 1);
      discardResult();
      showFiles();
      proofText.focus();
    };
    return element("li", {}, element("span", {}, file.name), remove);
  });
  byId("file-list", HTMLElement).replaceChildren(...items);
}

/** @param {string} text */
function addKey(text) {
  if (text.includes("PRIVATE KEY-----")) throw new Unreadable("it holds a private key; give the public one");
  keyText.value = `${keyText.value.trim()}\n${text.trim()}`.trim();
}

/**
 * A history may quote keys in its rotations, and must never make them trusted; so only a file that
 * opens as PEM, or that was chosen as a key, is taken for one.
 * @param {File[]} chosen @param {boolean} asKeys
 */
async function addFiles(chosen, asKeys) {
  const problems = [];
  for (const file of chosen) {
    try {
      const text = await readText(file);
      if (asKeys) await readKeys(text);
      if (asKeys || text.trimStart().startsWith("-----BEGIN ")) addKey(text);
      else files.push({ name: file.name, text });
    } catch (error) {
      const advice = asKeys ? `; to get the house's key, ${WHERE_THE_KEY_IS}` : "";
      problems.push(`${file.name}: ${reasonOf(error)}${advice}.`);
    }
  }
  discardResult();
  showFiles();
  if (problems.length > 0) showProblem("A file was not added", problems.join(" "));
  await showKeys();
}

/** @param {number} done @param {number} all */
function onProgress(done, all) {
  progress.value = done / all;
}

async function verify() {
  discardResult();
  const playerKeys = typedPlayerKeys();
  if (playerKeys === null) return;
  const { signal } = run;
  const sources = [...files, { name: "the pasted text", text: proofText.value }];
  progress.removeAttribute("value");
  progress.hidden = false;
  try {
    const keys = await KeyRing.fromPem(keyText.value);
    const judgement = await judge(sources, keys, { strict: strict.checked, playerKeys, signal, onProgress });
    if (!signal.aborted) show(reportView(judgement, playerKeys));
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Unreadable) {
      showProblem("A public key is needed", `In step 1, ${error.message}; to get one, ${WHERE_THE_KEY_IS}.`);
    } else {
      showProblem("The check could not finish", sentence(reasonOf(error)));
    }
  }
}

/** `null`, with the problem shown, where they cannot be read. */
function typedPlayerKeys() {
  try {
    return readPlayerKeys(playerKeyText.value);
  } catch (error) {
    showProblem(
      "This is not a play key",
      `In step 3, ${reasonOf(error)}; your play key is on the Account page.`,
    );
    return null;
  }
}

/** @param {string} id @param {boolean} asKeys */
function listenToChooser(id, asKeys) {
  const chooser = byId(id, HTMLInputElement);
  chooser.onchange = () => {
    const chosen = [...(chooser.files ?? [])];
    chooser.value = "";
    return addFiles(chosen, asKeys);
  };
}

function listenToDrops() {
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dropping");
  };
  document.ondragleave = () => form.classList.remove("dropping");
  document.ondrop = async (event) => {
    form.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    await addFiles([...event.dataTransfer.files], false);
  };
}

function start() {
  listenToChooser("key-files", true);
  listenToChooser("proof-files", false);
  listenToDrops();
  form.oninput = discardResult;
  keyText.oninput = showKeys;
  form.onsubmit = (event) => {
    event.preventDefault();
    return verify();
  };
}

for (const served of document.querySelectorAll(".served"))
  served.toggleAttribute("hidden", location.protocol === "file:");
if (isSecureContext) {
  start();
} else {
  form.hidden = true;
  showProblem(
    "This address is not secure",
    "Browsers check signatures only over HTTPS or from disk. Save this page and open the file.",
  );
}
