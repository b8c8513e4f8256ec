/** One round: its hand, its proof as this browser checks it, its entries, and a message for its player. */

import { button, copyButton, field, note, panel } from "../casino/widgets.js";
import { money, tableName } from "../casino/words.js";
import { KeyRing } from "../fair/keys.js";
import { checkProof } from "../fair/proof.js";
import { readProof } from "../fair/shapes.js";
import { download, element, facts } from "../ui/dom.js";
import { proofView } from "../ui/proof-view.js";
import { betName, handView } from "../ui/round.js";
import { columns, playerLink, stateBadge } from "./browsing.js";
import { actForm, badge, input, records, utcTime } from "./parts.js";
import { ENTRY_COLUMNS } from "./player-lists.js";
import { searchPage } from "./player-search.js";
import { handName, isUnfinished, roundMessage, standingOf } from "./round-message.js";

/** @import { Fault, Proof } from "../fair/types.js" */
/** @import { Round } from "../play/types.js" */
/** @import { Office } from "./office.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {{proof: Proof, fault: Fault | null}} Checked */

/** @param {Visit} visit */
export async function roundPage(visit) {
  const { office, id } = visit;
  if (!id) return searchPage(visit);
  const round = await office.read(`rounds/${id}`);
  const [{ name }, { entries }, checked] = await Promise.all([
    office.read(`players/${round.player}`),
    office.read(`players/${round.player}/ledger`, { subject: id }),
    round.proof ? check(office, readProof(round.proof)) : null,
  ]);
  const summary = panel(
    "Summary",
    facts([
      ["Player", playerLink(office, round.player, name)],
      ["Table", tableName(round.table)],
      ["Time", utcTime(round.time)],
      ["State", stateBadge(round.state)],
      checked && ["Proof", checked.fault ? badge("Failed", "bad") : badge("Verified", "good")],
      ["Id", element("code", { class: "quotable" }, id)],
    ]),
    betsView(round),
  );
  return [
    columns(
      await handPanel(round, checked),
      element("div", { class: "stack" }, summary, office.may("admin") && correctionPanel(visit, round)),
    ),
    panel("Entries", records("entries", ENTRY_COLUMNS, entries)),
    messagePanel(round, await roundMessage(round, checked, entries)),
  ];
}

/** Against every key that the house has published. @param {Office} office @param {Proof} proof @returns {Promise<Checked>} */
async function check(office, proof) {
  /** @type {{keys: {pem: string}[]}} */
  const { keys } = await office.read("keys");
  const ring = await KeyRing.fromPem(keys.map(({ pem }) => pem).join(""));
  return { proof, fault: await checkProof(proof, ring) };
}

/** @param {Round} round */
function betsView({ bets, returns, currency }) {
  const cell = (/** @type {string | undefined} */ amount) => (amount ? money(amount, currency) : "–");
  return records(
    "bets",
    [
      ["Bet", betName],
      ["Staked", (name) => cell(bets[name]), "figure"],
      ["Returned", (name) => cell(returns?.[name]), "figure"],
    ],
    Object.keys({ ...bets, ...returns }),
  );
}

/** @param {Round} round @param {Checked | null} checked */
async function handPanel(round, checked) {
  const caveat = standingOf(round, checked !== null);
  if (checked) return panel("Hand and proof", await proofView(checked.proof, checked.fault, { caveat }));
  const hands = Object.entries(round.cards)
    .filter(([, cards]) => cards.length > 0)
    .map(([name, cards]) => handView(handName(name), cards));
  return panel("Hand", note(caveat), hands.length > 0 && element("div", { class: "hands" }, ...hands));
}

/** @param {Round} round @param {string} message */
function messagePanel({ id, proof }, message) {
  const save = () => download(`${id}.json`, JSON.stringify(proof));
  return panel(
    "For the player",
    element("pre", { class: "message" }, message),
    element(
      "div",
      { class: "row" },
      proof !== null && button("Download proof", save),
      ...copyButton("Copy message", message),
    ),
  );
}

/** A settled round can be reversed, and an unfinished one voided unless its player signed it. @param {Visit} visit @param {Round} round */
function correctionPanel(visit, round) {
  const isSettled = round.state === "settled";
  if (!isSettled && (!isUnfinished(round) || round.bet)) return null;
  const [verb, done, effect] = isSettled
    ? [
        "Reverse",
        "reversed",
        "Its stakes and returns are undone. What the player no longer has becomes a debt.",
      ]
    : ["Void", "voided", "Every stake goes back, and the deck is revealed."];
  const reason = input({ required: "" });
  const form = actForm(visit, verb, [field("Reason", reason)], () => ({
    title: `${verb} this round?`,
    text: `${effect} The player will read this reason: ${reason.value}`,
    send: async () => {
      await visit.office.write(`rounds/${round.id}/${verb.toLowerCase()}`, { reason: reason.value });
      return `The round is ${done}.`;
    },
  }));
  return panel(`${verb} the round`, form);
}
