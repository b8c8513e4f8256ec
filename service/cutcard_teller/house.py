"""The house, as one network's loop knows it."""

from cutcard.client.errors import RefusedError
from cutcard.client.transport import Transport, segment
from cutcard_teller.chain import Nets, TroubleError
from cutcard_teller.state import State
from cutcard_verify.protocol.encoding import Json

PAGE = 1000

_WITHDRAWALS = "/v1/cashier/withdrawals"


class House:
    def __init__(self, url: str, operator_key: str, nets: Nets, state: State) -> None:
        # Few retries, since the next pass tries again anyway.
        self.api = Transport(url, retries=1, timeout=30)
        self.api.use_key(operator_key)
        self._nets, self._state = nets, state
        self.id = self.epoch = ""
        self.is_frozen = True

    def greet(self) -> None:
        """Checks which house this is. After a restore, all that it may have lost falls due again."""
        found, state = self.api.get("/v1/house"), self._state
        if found["demo"]:
            raise TroubleError("wrong-house", "This house is a demo, and its money is play money.")
        if found["nets"] != self._nets:
            message = f"The house is for {found['nets']} nets, and the settings say {self._nets}."
            raise TroubleError("wrong-house", message)
        if (ours := state.fact("house")) not in (None, found["house"]):
            raise TroubleError("wrong-house", f"This teller serves {ours}, and this is {found['house']}.")
        if found["epoch"] != state.fact("epoch"):
            with state.transaction():
                self._forget_what_was_told()
                state.set_fact("house", found["house"])
                state.set_fact("epoch", found["epoch"])
        self.id, self.epoch, self.is_frozen = found["house"], found["epoch"], found["frozen"]

    def _forget_what_was_told(self) -> None:
        state = self._state
        # An address with no known owner is never offered again: it may have been given out in the lost time.
        state.write("UPDATE addresses SET is_due = player IS NOT NULL WHERE network = ?", state.network)
        state.write("UPDATE payments SET is_due = 1 WHERE network = ?", state.network)
        state.write(
            "UPDATE payouts SET is_due = 1 WHERE id IN (SELECT id FROM transfers WHERE network = ?)",
            state.network,
        )

    def withdrawals(self, **wanted: str) -> list[Json]:
        """Those of this network, oldest first."""
        listed = self.api.pages(
            _WITHDRAWALS, "withdrawals", network=self._state.network, limit=PAGE, **wanted
        )
        return list(listed)[::-1]

    def withdrawal(self, withdrawal_id: str) -> Json | None:
        try:
            found: Json = self.api.get(f"{_WITHDRAWALS}/{segment(withdrawal_id)}")
        except RefusedError as refusal:
            if refusal.code != "not-found":
                raise
            return None
        return found

    def take_step(self, withdrawal_id: str, step: str, **body: str) -> Json:
        reply: Json = self.api.post(f"/v1/withdrawals/{segment(withdrawal_id)}/{step}", body)
        return reply

    def close(self) -> None:
        self.api.http.close()
