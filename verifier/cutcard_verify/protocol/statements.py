"""The names of the protocol's documents, and its two time limits. None of them may ever change."""

COMMITMENT = "cutcard.commitment.v1"
ACCEPTANCE = "cutcard.acceptance.v1"
RECORD = "cutcard.record.v1"
PROOF = "cutcard.proof.v1"
ROTATION = "cutcard.rotation.v1"
REVERSAL = "cutcard.reversal.v1"

SEAL_TIMEOUT_MS = 60 * 60 * 1000
EXPIRY_MS = 90 * 24 * 60 * 60 * 1000
