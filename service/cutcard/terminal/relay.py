"""One run of `cutcard relay`: what the house did with a stalled round, and the exit status."""

from pathlib import Path

from cutcard.client import ClientError, files
from cutcard.client.errors import reading_replies
from cutcard.client.pins import read_given_keys
from cutcard.client.relaying import HouseAtFaultError, Relay
from cutcard.client.stalled import StalledRound, read_stalled_round
from cutcard.client.transport import Transport
from cutcard.terminal.screen import Screen
from cutcard.terminal.visit import CHEATED, FAILED
from cutcard_verify.checks import Keyring, Proof, load_public_key
from cutcard_verify.checks.conduct import describe_amounts
from cutcard_verify.checks.consent import describe_decision
from cutcard_verify.protocol.encoding import canonical

_TIMEOUT_S = 30


def run(file: Path, url: str | None, house_key: Path | None, save: Path | None, retries: int) -> int:
    screen = Screen()
    try:
        if save and save.exists():
            raise ClientError(f"{save} exists. Name a new file for the proof.")
        stalled = read_stalled_round(file)
        pinned = Keyring(map(load_public_key, read_given_keys(house_key))) if house_key else None
        transport = Transport(url or stalled.url, retries, _TIMEOUT_S)
        screen.say(f"Round {stalled.id} of the house {stalled.commitment['statement']['house']}", "bold")
        screen.say(f"Handing it in at {transport.url}")
        if not url:
            screen.say("The file gives that address. If it is not the house's own, use --url.", "yellow")
        _report(screen, stalled, _hand_in(transport, Relay(transport, stalled, screen.say), pinned, save))
    except HouseAtFaultError as fault:
        screen.complain(f"cutcard: {fault}")
        screen.complain("This tells against the house. Anybody with the file can try it again.")
        return CHEATED
    except ClientError as error:
        screen.complain(f"cutcard: {error}")
        return FAILED
    return 0


def _hand_in(transport: Transport, relay: Relay, pinned: Keyring | None, save: Path | None) -> Proof | None:
    with transport.http, reading_replies():
        try:
            return relay.hand_in(pinned)
        finally:
            # A proof that fails is the one most worth keeping.
            if save and relay.proof:
                with files.replacing(save) as draft:
                    draft.write(canonical(relay.proof) + b"\n")


def _report(screen: Screen, stalled: StalledRound, proof: Proof | None) -> None:
    if proof is None:
        screen.say("The file has no decision, so the round waits for the player's.", "green")
        return
    record = proof.record
    decision = describe_decision(record["decision"], record["bets"].get("raise"))
    screen.say(f"The round is {record['ending']}, with {decision}. Cards: {record['dealt'] or 'none'}")
    if proof.decision and stalled.decision and proof.decision["statement"] != stalled.decision["statement"]:
        screen.say("The player's key signed that decision too, and the house took it instead.", "yellow")
    screen.say(f"Staked {describe_amounts(proof.bets)} {record['currency']}")
    screen.say(f"Returned {describe_amounts(proof.returns)} {record['currency']}")
    screen.say("The house's proof passes every check.", "green")
