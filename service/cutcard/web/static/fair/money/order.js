/** The order of times and statements, and grouping. Times have one spelling, so they compare as text. */

const HOUR_MILLISECONDS = 60 * 60 * 1000;

/** Allows for the clocks of a house's machines to differ. @param {string} time @param {string} other */
export function isWellBefore(time, other) {
  return Date.parse(time) + HOUR_MILLISECONDS < Date.parse(other);
}

/** @typedef {{number: number, time: string, digest: string}} Ordered */

/** The digest breaks ties, so that the order of lines never matters. @param {Ordered} left @param {Ordered} right */
export function byPosition(left, right) {
  const byTime = Date.parse(left.time) - Date.parse(right.time);
  return left.number - right.number || byTime || (left.digest < right.digest ? -1 : 1);
}

/** @template Item, Key @param {Iterable<Item>} items @param {(item: Item) => Key} keyOf */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
