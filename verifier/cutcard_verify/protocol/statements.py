"""The names of the protocol's documents, and its two time limits. None of them may ever change."""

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
