/** The checks on the roots of the house's liabilities, and on a player's place under one. Signatures come first. */

import { displayAmount, formatAmount, parseSum } from "../amount.js";
import { digest, hash } from "../encoding.js";
import { figuresIn, owed } from "./balances.js";
import { fileFault, houseFault } from "./faults.js";
import { isWellBefore } from "./order.js";

/** @import { Fault, Inclusion, Leaf, Root } from "../types.js" */
/** @import { Balances } from "./balances.js" */
/** @typedef {{hash: string, sum: bigint}} TreeNode */

/** @param {Root} root @returns {Fault | null} */
export function checkRoot({ currencies, day, time, number, previous }) {
  if (Object.values(currencies).some(({ total }) => parseSum(total) < 0n)) {
    return houseFault("negative", `the house's total of what it owed on ${day} is below zero`);
  }
  if (!time.startsWith(day))
    return houseFault("root-fork", `the house's totals for ${day} are dated another day`);
  if ((previous === null) === (number === 1)) return null;
  return houseFault("root-fork", `the house's totals for ${day} do not follow on from the ones before`);
}

/** Holds two roots against each other, in either order. @param {Root} one @param {Root} other @returns {Promise<Fault | null>} */
export async function checkRoots(one, other) {
  if (one.house !== other.house || one.epoch !== other.epoch) return null;
  const [lower, higher] = one.number <= other.number ? [one, other] : [other, one];
  const name = await digest(lower);
  if (name === (await digest(higher))) return null;
  if (lower.day === higher.day) {
    return houseFault("root-fork", `the house signed two different totals of what it owed on ${lower.day}`);
  }
  const isInOrder = lower.number < higher.number && lower.day < higher.day;
  if (isInOrder && (higher.number > lower.number + 1 || higher.previous === name)) return null;
  return houseFault(
    "root-fork",
    `the house's totals for ${lower.day} and ${higher.day} are not on one chain`,
  );
}

/** Whether the leaves are in the root's trees. `checkCounted` says whether they are right. @param {Inclusion} inclusion @param {Root | undefined} root @returns {Promise<Fault | null>} */
export async function checkInclusion(inclusion, root) {
  if (root === undefined || inclusion.root !== (await digest(root))) {
    return fileFault("missing", "the house's totals that this inclusion belongs to are missing");
  }
  const { leaves } = inclusion;
  const totals = `the house's totals for ${root.day}`;
  const sums = leaves.flatMap(({ amount, path }) => [amount, ...path.map(({ sum }) => sum)]);
  if (sums.some((sum) => parseSum(sum) < 0n))
    return houseFault("negative", `${totals} hide an amount below zero`);
  if (root.house !== inclusion.house || root.epoch > inclusion.epoch) {
    return houseFault(
      "inclusion-path",
      "the house counted the player in totals of another house or a later epoch",
    );
  }
  // Roots of different epochs never conflict, so a made-up epoch would let each player have their own.
  if (root.epoch < inclusion.epoch && isWellBefore(inclusion.epoch, root.time)) {
    return houseFault("inclusion-path", `${totals} are of an epoch that had ended by then`);
  }
  if (new Set(leaves.map(({ salt }) => salt)).size < leaves.length) {
    return houseFault("inclusion-path", `one part of the player's balance is shown twice in ${totals}`);
  }
  const tops = new Map(Object.entries(root.currencies));
  for (const leaf of leaves) {
    const reached = await climb(leaf, inclusion, root);
    const top = tops.get(leaf.currency);
    if (reached.hash !== top?.hash || reached.sum !== parseSum(top.total)) {
      return houseFault("inclusion-path", `the player's ${leaf.currency} is not counted in ${totals}`);
    }
  }
  return null;
}

/** @param {Leaf} leaf @param {Inclusion} inclusion @param {Root} root */
async function climb({ currency, amount, salt, path }, { player, number, head }, { house, day }) {
  const committed = ["cutcard.leaf.v1", house, day, currency, player, number, head, amount, salt];
  let node = { hash: await digest(committed), sum: parseSum(amount) };
  for (const step of path) {
    const sibling = { hash: step.hash, sum: parseSum(step.sum) };
    node = await (step.side === "left" ? parentOf(sibling, node) : parentOf(node, sibling));
  }
  return node;
}

/** @param {TreeNode} left @param {TreeNode} right */
async function parentOf(left, right) {
  const parts = ["cutcard.node.v1", left.hash, formatAmount(left.sum), right.hash, formatAmount(right.sum)];
  return { hash: await hash(parts.join(":")), sum: left.sum + right.sum };
}

/** What the leaves add up to, by currency. @param {Inclusion} inclusion */
export function countedIn({ leaves }) {
  /** @type {Map<string, bigint>} */
  const counted = new Map();
  for (const { currency, amount } of leaves)
    counted.set(currency, (counted.get(currency) ?? 0n) + parseSum(amount));
  return counted;
}

/** @param {Inclusion} inclusion @param {Balances} balances those at its position @returns {Fault | null} */
export function checkCounted(inclusion, balances) {
  const counted = countedIn(inclusion);
  for (const currency of [...counted.keys(), ...balances.keys()]) {
    const [found, due] = [counted.get(currency) ?? 0n, owed(figuresIn(balances, currency))];
    if (found === due) continue;
    const message = `the house's totals count ${displayAmount(found)} ${currency} for the player, but it owed ${displayAmount(due)}`;
    return houseFault("inclusion-amount", message);
  }
  return null;
}
