"""The player's place in the house's newest proof of liabilities."""

from collections.abc import Iterator
from contextlib import contextmanager

from cutcard.client.errors import BreachError, RefusedError, UnreachableError, reading_replies, safe_to_print
from cutcard.client.kept import Kept
from cutcard.client.signed_ledger import Stretch
from cutcard.client.trust.statements import judge_inclusion
from cutcard.client.witness import Witness
from cutcard_verify.checks import CheckError
from cutcard_verify.money.tree import check_inclusion, check_root, check_roots
from cutcard_verify.protocol.encoding import Json, digest, format_amounts
from cutcard_verify.protocol.statements import INCLUSION, LIABILITIES


class Inclusion:
    """It is fetched before a statement, so that the statement's ledger reaches it, and judged after."""

    def __init__(self, witness: Witness, kept: Kept) -> None:
        self._witness = witness
        self._kept = kept
        self._is_at_hand = False
        self.line: str | None = None
        """The outcome, for the player."""

    @property
    def uncompared(self) -> Json | None:
        """The bare inclusion, while its amount has yet to be held against the ledger."""
        return self._held["inclusion"]["statement"] if self._is_at_hand and not self._held["then"] else None

    def fetch(self) -> None:
        """Checks and keeps the newest root, and the paths to it, unless that has been done."""
        self._is_at_hand = False
        try:
            with reading_replies():
                self._take(self._witness.transport.get("/v1/liabilities/inclusion"))
        except (RefusedError, UnreachableError) as error:
            if self._held or not is_from_before_statements(error):
                self._tell(f"The house would not show your place in its liabilities: {error}")

    def judge(self, saved: Json | None, stretch: Stretch) -> None:
        """`saved` is the bare statement before the stretch's own, which has passed."""
        if not self._is_at_hand:
            return
        witness, held = self._witness, self._held
        root, inclusion = held["root"]["statement"], held["inclusion"]["statement"]
        number = inclusion["number"]
        witness.lines.extend([held["root"], held["inclusion"]])
        then = held["then"] or stretch.position_at(number)
        with self._noting_fault():
            verdict = judge_inclusion(
                expected={"house": witness.pins.house, "player": witness.identity.player},
                root=root,
                inclusion=inclusion,
                saved=saved,
                statement=stretch.closing["statement"],
                rewound=then,
                next_time=min((entry["time"] for entry in stretch.after(number)), default=None),
            )
            witness.obey(verdict)
        if verdict.code != "unchecked":
            held["then"] = then
        self._tell(f"{self._counts()} {verdict.message or 'That is what your ledger says.'}")

    @property
    def _held(self) -> Json:
        return self._kept.liabilities

    def _take(self, reply: Json) -> None:
        root, inclusion = reply["root"], reply["inclusion"]
        if root is None:
            self._tell("The house has shown no proof of its liabilities.")
        elif not (self._is_known_key(root) and self._witness.trusts(inclusion)):
            self._tell("The house's liabilities were not checked: a key that you have not pinned signs them.")
        else:
            if not self._holds(root["statement"], inclusion["statement"]):
                self._keep(root, inclusion)
            self._is_at_hand = not self._held["failed"]
            self._tell(
                f"{self._counts()} The amount was not checked." if self._is_at_hand else self._failed()
            )

    def _is_known_key(self, signed: Json) -> bool:
        """A root stands for a day after its key is replaced. An inclusion is signed on request."""
        known = self._witness.pins.keyring_with_former
        return self._witness.trusts(signed) or signed["statement"]["key"] in known.fingerprints

    def _holds(self, root: Json, inclusion: Json) -> bool:
        held = self._held
        is_same_root = bool(held) and held["root"]["statement"] == root
        return is_same_root and held["inclusion"]["statement"]["epoch"] == inclusion["epoch"]

    def _keep(self, root: Json, inclusion: Json) -> None:
        witness, earlier = self._witness, self._held.get("root")
        witness.check_past_statement(root, LIABILITIES)
        witness.check_statement(inclusion, INCLUSION)
        if inclusion["statement"]["root"] != digest(root["statement"]):
            raise UnreachableError("its inclusion is for another root than the one that it sent.")
        witness.journal.append(root, inclusion)
        self._kept.liabilities = {"root": root, "inclusion": inclusion, "then": None, "failed": False}
        with self._noting_fault():
            check_root(root["statement"])
            if earlier:
                witness.lines.append(earlier)
                check_roots(earlier["statement"], root["statement"])
            check_inclusion(inclusion["statement"], root["statement"])
        self._kept.save()

    @contextmanager
    def _noting_fault(self) -> Iterator[None]:
        """A root stops play once, or nobody could acknowledge it before the next day."""
        try:
            yield
        except (BreachError, CheckError) as fault:
            self._held["failed"] = True
            self._tell(self._failed())
            raise BreachError(fault.code, str(fault)) from None

    def _counts(self) -> str:
        root = self._held["root"]["statement"]
        counted = format_amounts(check_inclusion(self._held["inclusion"]["statement"], root))
        amounts = ", ".join(f"{amount} {currency}" for currency, amount in sorted(counted.items()))
        return f"The house's liabilities of {root['day']} count {amounts or 'nothing'} for you."

    def _failed(self) -> str:
        return f"The house's liabilities of {self._held['root']['statement']['day']} failed their check."

    def _tell(self, line: str) -> None:
        self.line = safe_to_print(line)


def is_from_before_statements(error: Exception) -> bool:
    """Whether this is how a house of version 1.0.0 answers, which lacks the route."""
    return isinstance(error, RefusedError) and error.code == "not-found"
