"""The events of withdrawals."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency
from cutcard.cashier.withdrawals.withdrawal import WithdrawalState
from cutcard.events.declaring import EventData


class _WithdrawalData(EventData):
    withdrawal: str = Field(description="The withdrawal's id.")
    player: str
    currency: Currency
    amount: AmountText
    address: str
    network: str = Field(examples=["ethereum"])
    reference: str = Field(description="The player's own name for it.")
    state: WithdrawalState
    payer: str | None
    transaction_id: str | None
    reason: str | None


class WithdrawalRequestedData(_WithdrawalData, event_type="withdrawal.requested"):
    """A player asked for a withdrawal, and its amount is held."""


class WithdrawalApprovedData(_WithdrawalData, event_type="withdrawal.approved"):
    """A withdrawal waits for a payer to claim it."""


class WithdrawalClaimedData(_WithdrawalData, event_type="withdrawal.claimed"):
    """One payer took a withdrawal, and only that payer can end it."""


class WithdrawalSentData(_WithdrawalData, event_type="withdrawal.sent"):
    """A withdrawal was paid, and its amount left the balance."""


class WithdrawalRejectedData(_WithdrawalData, event_type="withdrawal.rejected"):
    """The operator refused a withdrawal, and its hold was released."""


class WithdrawalCancelledData(_WithdrawalData, event_type="withdrawal.cancelled"):
    """The player or a deposit's reversal called a withdrawal off, and its hold was released."""


class WithdrawalFailedData(_WithdrawalData, event_type="withdrawal.failed"):
    """The payer gave a withdrawal up unpaid, and its hold was released."""


class WithdrawalReopenedData(_WithdrawalData, event_type="withdrawal.reopened"):
    """After a restore, a withdrawal turned out to have been released by mistake, and is held again."""
