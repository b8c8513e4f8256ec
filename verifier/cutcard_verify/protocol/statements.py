"""The names of the protocol's documents, and its two time limits. None of them may ever change."""

COMMITMENT = "cutcard.commitment.v1"
ACCEPTANCE = "cutcard.acceptance.v1"
RECORD = "cutcard.record.v1"
PROOF = "cutcard.proof.v1"
ROTATION = "cutcard.rotation.v1"
REVERSAL = "cutcard.reversal.v1"

DRAW_OPENING = "cutcard.draw-opening.v1"
DRAW_PAGE = "cutcard.draw-page.v1"
DRAW_LIST = "cutcard.draw-list.v1"
DRAW_RESULT = "cutcard.draw-result.v1"
DRAW_CANCELLATION = "cutcard.draw-cancellation.v1"

SEAL_TIMEOUT_MS = 60 * 60 * 1000
EXPIRY_MS = 90 * 24 * 60 * 60 * 1000
