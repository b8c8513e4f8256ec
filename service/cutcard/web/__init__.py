"""The pages that the service serves, and the scripts and styles behind them.

The scripts are plain ES modules under `static/`, with no build step. They use only the public API, and load
nothing from another host. `npm run lint` checks them, and `npm run format` rewrites them.

    fair/               the verifier
    play/               the client's side of the protocol, and the journal; no view
    play/trust-rules/   pure functions from what was seen to a verdict
    ui/                 cards, decks and proofs, which the pages share
    casino/             the player's pages
    liabilities/        the public page of what the house owes
    office/             the operator's pages
    verify/             the verifier's page
"""
