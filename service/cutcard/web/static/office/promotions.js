/** Races, giveaways, the dollar rates that they count by, and referral commission. */

import { counted } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { tabs } from "./browsing.js";
import { commissionSection } from "./promotions-commission.js";
import { giveawaysSection } from "./promotions-giveaways.js";
import { racesSection } from "./promotions-races.js";
import { rateLink, ratesSection } from "./promotions-rates.js";

/** @import { Visit } from "./router.js" */

const RACES = { title: "Races", build: racesSection };
const SECTIONS = [
  RACES,
  { title: "Giveaways", build: giveawaysSection },
  { title: "Rates", build: ratesSection },
  { title: "Commission", build: commissionSection },
];

/** @param {Visit} visit */
export async function promotionsPage(visit) {
  const section = SECTIONS.find(({ title }) => title.toLowerCase() === visit.id) ?? RACES;
  const [status, parts] = await Promise.all([visit.office.read("promotions/status"), section.build(visit)]);
  return [
    tabs(
      SECTIONS.map(({ title }) => [title, `#/promotions/${title.toLowerCase()}`]),
      section.title,
    ),
    waitingNotice(status.waiting_for_rate),
    ...parts,
  ];
}

/** @param {{currency: string, rounds: number}[]} waiting */
function waitingNotice(waiting) {
  const [first] = waiting;
  if (!first) return null;
  const list = waiting.map(({ currency, rounds }) => `${counted(rounds, "round")} in ${currency}`).join(", ");
  const text = `Waiting for a dollar rate: ${list}. A race or draw that has such rounds cannot close. `;
  return element("p", { class: "panel warn" }, text, rateLink(first.currency));
}
