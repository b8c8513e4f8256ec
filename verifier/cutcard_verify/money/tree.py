"""The Merkle sum tree of what a house owes, and the checks of a root and of one player's paths to it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cutcard_verify.checks.errors import CheckError
from cutcard_verify.money.lines import is_well_before
from cutcard_verify.protocol.encoding import Json, digest, format_amount, hash_text, parse_sum, parse_time
from cutcard_verify.protocol.statements import LEAF, NODE


class Node(NamedTuple):
    hash: str
    sum: int


def leaf(
    house: str, day: str, currency: str, player: str, number: int, head: str | None, amount: int, salt: str
) -> Node:
    members = [LEAF, house, day, currency, player, number, head, format_amount(amount), salt]
    return Node(digest(members), amount)


def parent(left: Node, right: Node) -> Node:
    """It commits to each child's sum. With only their total, each child could be shown the other as less."""
    text = f"{NODE}:{left.hash}:{format_amount(left.sum)}:{right.hash}:{format_amount(right.sum)}"
    return Node(hash_text(text), left.sum + right.sum)


def path_step(sibling: Node, *, is_left: bool) -> Json:
    return {"side": "left" if is_left else "right", "hash": sibling.hash, "sum": format_amount(sibling.sum)}


def climb(node: Node, path: Iterable[Mapping[str, str]]) -> Node:
    for step in path:
        sibling = Node(step["hash"], parse_sum(step["sum"]))
        node = parent(sibling, node) if step["side"] == "left" else parent(node, sibling)
    return node


def check_root(root: Json) -> None:
    """What a checked statement of liabilities shows by itself."""
    if any(parse_sum(top["total"]) < 0 for top in root["currencies"].values()):
        raise CheckError("negative", f"the root of {root['day']} has a total below zero")
    if not root["time"].startswith(root["day"]):
        raise CheckError("root-fork", f"the root of {root['day']} is dated on another day")
    if (root["number"] == 1) != (root["previous"] is None):
        raise CheckError("root-fork", f"the root of {root['day']} has a `previous` at odds with its number")


def check_roots(one: Json, other: Json) -> None:
    """Holds two checked roots against each other, in either order. Across epochs they need not agree."""
    if one == other or (one["house"], one["epoch"]) != (other["house"], other["epoch"]):
        return
    earlier, later = sorted((one, other), key=lambda root: root["number"])
    if earlier["day"] == later["day"]:
        raise CheckError("root-fork", f"the house signed two roots for {later['day']}")
    if earlier["number"] == later["number"]:
        raise CheckError("root-fork", f"the house signed two roots with the number {later['number']}")
    is_next = later["number"] == earlier["number"] + 1
    if later["day"] < earlier["day"] or (is_next and later["previous"] != digest(earlier)):
        raise CheckError("root-fork", f"the root of {later['day']} does not follow that of {earlier['day']}")


def check_inclusion(inclusion: Json, root: Json) -> dict[str, int]:
    """Takes two checked statements. Gives what the root counts for the player, as `owed_in` would."""
    if inclusion["root"] != digest(root):
        raise CheckError("missing", "the root that this inclusion names is not here")
    leaves, day = inclusion["leaves"], root["day"]
    sums = [each["amount"] for each in leaves] + [step["sum"] for each in leaves for step in each["path"]]
    if any(parse_sum(spelt) < 0 for spelt in sums):
        raise CheckError("negative", f"the tree of {day} holds an amount below zero")
    if inclusion["house"] != root["house"] or inclusion["epoch"] < root["epoch"]:
        raise CheckError("inclusion-path", "the inclusion names a root of another house or a later epoch")
    # Roots of different epochs never conflict, so a made-up epoch would let each player have their own.
    began = parse_time(inclusion["epoch"])
    if root["epoch"] < inclusion["epoch"] and is_well_before(began, parse_time(root["time"])):
        raise CheckError("inclusion-path", f"the root of {day} is of an epoch that had ended by then")
    if len({each["salt"] for each in leaves}) < len(leaves):
        raise CheckError("inclusion-path", "two leaves have one salt, so one leaf may be counted twice")
    counted: Counter[str] = Counter()
    player, number, head = inclusion["player"], inclusion["number"], inclusion["head"]
    for each in leaves:
        currency, amount = each["currency"], parse_sum(each["amount"])
        start = leaf(root["house"], day, currency, player, number, head, amount, each["salt"])
        top = climb(start, each["path"])
        if root["currencies"].get(currency) != {"hash": top.hash, "total": format_amount(top.sum)}:
            raise CheckError("inclusion-path", f"a leaf of {currency} does not lead to the root of {day}")
        counted[currency] += amount
    return dict(+counted)
