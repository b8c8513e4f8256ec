/** Finds a player by whatever they quote. */

import { field, note, panel } from "../casino/widgets.js";
import { capitalised } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { addressForm, PLAYER_ID, playerLink, roundLink, stateBadge } from "./browsing.js";
import { input, link, pagedRecords, records, utcTime } from "./parts.js";

/** @import { Office } from "./office.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {{kind: string, id: string, player: string, name: string | null}} Match */

const MOST_MATCHES = 50;
const NOTHING = "Nothing matches. An id, an address or a transaction must be whole.";

/** @param {Visit} visit */
export async function searchPage(visit) {
  const { office } = visit;
  const text = visit.query.get("q")?.trim() ?? "";
  const box = input({ type: "search", name: "q", value: text, autocomplete: "off" });
  const form = addressForm(visit, "Find", "panel with-button", field(searchLabel(office), box));
  if (text && office.may("support")) return [form, await matchesPanel(office, text)];
  if (office.may("support", "players")) return [form, await accountsPanel(office, text)];
  if (PLAYER_ID.test(text)) return [form, panel("Matches", playerLink(office, text))];
  return [form, note("This key opens a player by their id. A search needs the scope support.")];
}

/** @param {Office} office */
function searchLabel(office) {
  if (office.may("support")) return "Name, id, reference, address, round or transaction";
  return office.may("players") ? "Name, id or reference" : "Player's id";
}

/** @param {Office} office @param {string} text */
async function matchesPanel(office, text) {
  /** @type {{matches: Match[]}} */
  const { matches } = await office.read("search", { q: text });
  const found = (/** @type {Match} */ { kind, id, player }) => {
    if (kind === "round") return roundLink(office, id);
    return element("code", {}, kind === "player" ? id : link(id, `#/players/${player}?show=payments`));
  };
  const list = records(
    "matches",
    [
      ["Player", ({ player, name }) => playerLink(office, player, name)],
      ["Found", ({ kind }) => capitalised(kind)],
      ["Id", found],
    ],
    matches,
    NOTHING,
  );
  return panel(
    "Matches",
    list,
    matches.length === MOST_MATCHES && note("There may be more. Type more of it."),
  );
}

/** @param {Office} office @param {string} search */
async function accountsPanel(office, search) {
  const list = await pagedRecords(
    office,
    "players",
    { search },
    "players",
    [
      ["Player", ({ id, name }) => playerLink(office, id, name)],
      ["Reference", ({ reference }) => reference],
      ["Joined", ({ time }) => utcTime(time)],
      ["State", ({ state }) => stateBadge(state)],
    ],
    search ? NOTHING : "Nobody has joined yet.",
  );
  return panel(search ? "Matches" : "Newest players", list);
}
