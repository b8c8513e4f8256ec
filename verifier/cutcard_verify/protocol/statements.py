"""The names of the protocol's documents, and its time limits. None of them may ever change."""

from typing import Final

COMMITMENT: Final = "cutcard.commitment.v1"
ACCEPTANCE: Final = "cutcard.acceptance.v1"
RECORD: Final = "cutcard.record.v1"
PROOF: Final = "cutcard.proof.v1"
ROTATION: Final = "cutcard.rotation.v1"
REVERSAL: Final = "cutcard.reversal.v1"

ACCOUNT: Final = "cutcard.account.v1"
ACCEPTANCE_V2: Final = "cutcard.acceptance.v2"
RECORD_V2: Final = "cutcard.record.v2"
PROOF_V2: Final = "cutcard.proof.v2"

BALANCES: Final = "cutcard.balances.v1"
PAYOUT: Final = "cutcard.payout.v1"
LIABILITIES: Final = "cutcard.liabilities.v1"
INCLUSION: Final = "cutcard.inclusion.v1"

# The house signs for these by their digests.
ENTRY: Final = "cutcard.entry.v1"
EXPORT: Final = "cutcard.export.v1"
LEAF: Final = "cutcard.leaf.v1"
NODE: Final = "cutcard.node.v1"

# The player signs these.
BET: Final = "cutcard.bet.v1"
DECISION: Final = "cutcard.decision.v1"
WITHDRAWAL: Final = "cutcard.withdrawal.v1"
SIGN_IN: Final = "cutcard.sign-in.v1"
STOP_KEY_CHANGE: Final = "cutcard.stop-key-change.v1"

# A client writes these into its evidence, and nobody signs them.
EVIDENCE: Final = "cutcard.evidence.v1"
RELAY: Final = "cutcard.relay.v1"

DRAW_OPENING = "cutcard.draw-opening.v1"
DRAW_PAGE = "cutcard.draw-page.v1"
DRAW_LIST = "cutcard.draw-list.v1"
DRAW_RESULT = "cutcard.draw-result.v1"
DRAW_CANCELLATION = "cutcard.draw-cancellation.v1"

SEAL_TIMEOUT_MS = 60 * 60 * 1000
EXPIRY_MS = 90 * 24 * 60 * 60 * 1000
CLOCK_SLACK_MS = 60 * 60 * 1000
"""How far the clocks of one house's nodes may differ, where a check of money compares times."""
