/** The player's rounds, each checked again here, and the files for an offline verifier. */

import { sumAmounts } from "../../fair/amount.js";
import { splitCards } from "../../fair/cards.js";
import { readProof } from "../../fair/shapes.js";
import { cardElement } from "../../ui/card.js";
import { download, element } from "../../ui/dom.js";
import { faultIn, journalButtons, showProof, stopView } from "../evidence.js";
import { button, dated, note, panel } from "../widgets.js";
import { money, tableName } from "../words.js";
import { listing } from "./listing.js";

/** @import { Round } from "../../play/types.js" */
/** @import { House } from "../house.js" */
/** @import { Visit } from "../router.js" */

const HEADINGS = ["Round", "Cards", "Staked", "Net", "Proof"];

/** @param {Visit} visit */
export async function historyPage({ house, player }) {
  const rounds = await listing(player.api, "rounds", "rounds", HEADINGS, (round) => cellsOf(house, round));
  const fault = await player.journal.fault();
  const saveExport = async () => download("cutcard-export.jsonl", await player.api.text("proofs"));
  return [
    ...(fault ? [stopView(house, player, fault, () => {})] : []),
    panel("Rounds", rounds.node),
    panel(
      "Check it yourself",
      note(
        "The journal is what this browser saved as you played. The export is the house's own account, of every device. Verify the two together, and the house is held to both.",
      ),
      ...journalButtons(house, player),
      element(
        "div",
        { class: "row" },
        button("Download the house's export", saveExport),
        element("a", { class: "button", href: "verify" }, "Open the verifier"),
      ),
    ),
  ];
}

/** The figures come from the proof where there is one, since that is what the mark vouches for. @param {House} house @param {Round} round */
async function cellsOf(house, round) {
  const proof = round.proof ? readProof(round.proof) : null;
  const { bets, returns, currency } = proof?.record ?? round;
  const cards = proof ? splitCards(proof.record.dealt) : Object.values(round.cards).flat();
  const net = returns && money(sumAmounts(returns) - sumAmounts(bets), String(currency), { signed: true });
  const fault = proof && (await faultIn(house, proof));
  const resume = returns ? "none" : element("a", { href: `#/table/${round.table}` }, "Resume");
  return [
    dated(tableName(round.table), round.time),
    element("span", { class: "dealt-cards" }, ...cards.map((card) => cardElement(card, { compact: true }))),
    money(sumAmounts(bets), String(currency)),
    round.state === "settled" ? net : round.state,
    proof
      ? button(fault ? "✕ Failed" : "✓ Checked", () => showProof(house, proof), {
          class: fault ? "bad" : "good",
        })
      : resume,
  ];
}
