"""The names of the protocol's documents, and its two time limits. None of them may ever change."""

from typing import Final

COMMITMENT: Final = "cutcard.commitment.v1"
ACCEPTANCE: Final = "cutcard.acceptance.v1"
RECORD: Final = "cutcard.record.v1"
PROOF: Final = "cutcard.proof.v1"
ROTATION: Final = "cutcard.rotation.v1"
REVERSAL: Final = "cutcard.reversal.v1"

DRAW_OPENING = "cutcard.draw-opening.v1"
DRAW_PAGE = "cutcard.draw-page.v1"
DRAW_LIST = "cutcard.draw-list.v1"
DRAW_RESULT = "cutcard.draw-result.v1"
DRAW_CANCELLATION = "cutcard.draw-cancellation.v1"

SEAL_TIMEOUT_MS = 60 * 60 * 1000
EXPIRY_MS = 90 * 24 * 60 * 60 * 1000
