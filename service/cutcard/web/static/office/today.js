/** What needs a person. */

import { note, panel } from "../casino/widgets.js";

/** @param {import("./router.js").Visit} visit */
export async function todayPage({ office }) {
  const { closed } = await office.read("status");
  return [panel("Needs a person", note(closed ? "The house is closed." : "The house is open."))];
}
