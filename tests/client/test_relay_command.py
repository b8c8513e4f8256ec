"""`cutcard relay`: what tells against a house, and what a made-up file cannot pin on it."""

import json
import shlex

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from cutcard.client import UnreachableError
from cutcard.client.secrets import PlaySecret
from cutcard_verify.protocol.signatures import public_pem
from cutcard_verify.protocol.statements import ACCEPTANCE_V2
from tests.client.playing import read_evidence, until_spread
from tests.client.proxy import at, lose, refuse, resign
from tests.support.processes import run_command
from tests.support.signed_rounds import STRANGER, spoilt


@pytest.fixture
def stall(signer, proxy):
    """The evidence of a round whose `step` was never answered."""

    def stall_at(step):
        table = signer.sit("red-dog" if step == "raise" else "three-card")
        proxy.on_request = at(step, lose)
        with pytest.raises(UnreachableError):
            until_spread(table)
            table.decide(step)
        proxy.be_honest()
        return signer.write_evidence(table.info.id)

    return stall_at


def relay(path, *options):
    ran = run_command("cutcard", "relay", path, "--retries", 0, *options, cwd=path.parent)
    return ran.returncode, ran.stdout + ran.stderr


def edit(path, change):
    lines = read_evidence(path)
    change(lines)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_a_stalled_table_names_a_file_that_anybody_can_hand_in(proxy, tmp_path):
    proxy.on_request = at("fold", lose)
    played = run_command("cutcard", "play", "--retries", 0, cwd=tmp_path, stdin="\nf\n", url=proxy.url)
    (command,) = (line for line in played.stdout.splitlines() if line.startswith("cutcard relay"))
    proxy.be_honest()
    relayed = run_command(*shlex.split(command), "--save", "proof.json", cwd=tmp_path)
    assert (played.returncode, relayed.returncode) == (1, 0)
    assert "The round is settled, with fold." in relayed.stdout
    (key,) = tmp_path.glob("journal/*/house.pem")
    assert run_command("cutcard-verify", "--key", key, "proof.json", cwd=tmp_path).returncode == 0
    assert run_command(*shlex.split(command), cwd=tmp_path).returncode == 0


def test_a_seed_alone_is_dealt_and_the_decision_stays_the_players(stall, signer):
    status, said = relay(stall("deal"))
    hand = " ".join(signer.sit().round.cards["player"])
    assert (status, f"shows {hand}." in said, "waits for the player's" in said) == (0, True, True)


def test_a_file_as_windows_saves_it_is_the_same_file(stall, signer):
    path = stall("raise")
    path.write_bytes(path.read_text().replace("\n", "\r\n\r\n").encode("utf-16"))
    status, said = relay(path, "--house-key", signer.key_path)
    assert (status, "settled, with raise 2." in said) == (0, True)


def test_another_decision_that_the_player_signed_binds(stall, connect, phrase):
    path = stall("play")
    connect("other device", key=None, phrase=phrase).sit().decide("fold")
    status, said = relay(path)
    assert (status, "signed that decision too" in said) == (0, True)


@pytest.mark.parametrize(
    ("step", "change", "flaw"),
    [
        ("play", {"acceptance": "0" * 64}, "for another round"),
        ("play", {"decision": "call"}, "does not allow call"),
        ("play", {"amount": "2"}, "does not allow play 2"),
        ("raise", {"amount": "2.5"}, "does not allow raise 2.5"),
        ("raise", {"amount": "0"}, "does not allow raise 0"),
        ("raise", {"amount": "0.0000001"}, "does not allow raise 0.0000001"),
        ("raise", {"amount": None}, "does not allow raise"),
    ],
)
def test_a_decision_that_an_honest_house_refuses_does_not_accuse_it(stall, signer, step, change, flaw):
    def sign_another(lines):
        key = PlaySecret.parse(signer.play_secret).key
        lines[-1]["signed"] = key.sign(lines[-1]["signed"]["statement"] | change)

    status, said = relay(edit(stall(step), sign_another))
    assert (status, "does not tell against it" in said, flaw in said) == (1, True, True)


def refuse_decisions_and_show(proxy, cards_for):
    def refuse_a_decision(exchange):
        if exchange.body.get("signed"):
            refuse("wrong-signature", 422)(exchange)

    def show(exchange):
        if "cards" in exchange.reply:
            exchange.reply["cards"] = cards_for(exchange.reply["cards"])

    proxy.on_request, proxy.on_reply = at("relay", refuse_a_decision), at("relay", show)


def test_other_cards_at_the_relay_neither_accuse_the_house_nor_clear_it(stall, proxy):
    path = stall("play")
    refuse_decisions_and_show(proxy, lambda cards: cards | {"player": cards["player"][::-1]})
    status, said = relay(path)
    assert (status, "The file or the house is wrong" in said, "does not tell" in said) == (1, True, False)


def test_laying_the_cards_out_as_another_game_excuses_no_refusal(stall, proxy):
    path = stall("raise")
    refuse_decisions_and_show(proxy, lambda cards: {"player": cards["board"]})
    assert relay(path)[0] == 3


@pytest.mark.parametrize("forge", [spoilt, lambda signed: STRANGER.sign(signed["statement"])])
def test_nor_does_a_decision_that_the_player_did_not_sign(stall, forge):
    status, said = relay(
        edit(stall("play"), lambda lines: lines[-1].update(signed=forge(lines[-1]["signed"])))
    )
    assert (status, "did not sign the decision" in said) == (1, True)


def acceptance_in(lines):
    return next(line for line in lines if line.get("statement", {}).get("type") == ACCEPTANCE_V2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[-1].update(client_seed="another"), "lacks the commitment"),
        (lambda lines: lines[-1].update(round="rnd_" + "0" * 24), "lacks the commitment"),
        (lambda lines: lines.remove(acceptance_in(lines)), "lacks the commitment"),
        (lambda lines: acceptance_in(lines)["statement"].update(reserved="1"), "not signed by this house"),
        (lambda lines: lines.pop(), "has no relay line"),
        (lambda lines: lines.append(lines[-1] | {"signed": None}), "has 2 relay lines"),
        (lambda lines: lines[-1].pop("url"), "url"),
        (lambda lines: lines[-1].update(url="file:///etc/passwd"), "must look like https://"),
        (lambda lines: lines.append("\x1b[2J"), "line"),
    ],
)
def test_a_made_up_file_is_never_handed_in(stall, proxy, change, message):
    status, said = relay(edit(stall("play"), change))
    assert (status, message in said, "\x1b" in said) == (1, True, False)
    assert "relay" not in [each.step for each in proxy.seen]


def test_a_restore_or_the_deadline_excuses_a_refusal(stall, proxy, house_key):
    path = stall("deal")
    proxy.on_request = at("relay", refuse("not-found", 404))
    assert relay(path)[0] == 3
    proxy.on_reply = at("house", lambda each: each.reply.update(epoch="2999-01-01T00:00:00.000Z"))
    status, said = relay(path)
    assert (status, "restored from a backup" in said) == (1, True)
    proxy.on_reply = lambda each: None
    edit(path, lambda lines: resign(acceptance_in(lines), house_key, time="2001-01-01T00:00:00.000Z"))
    status, said = relay(path)
    assert (status, "90 days are over" in said) == (1, True)


def test_a_bet_that_a_leaked_key_accepted_does_not_accuse_the_house(stall, signer, proxy, house_key):
    def declare_a_leak(exchange):
        successor = rsa.generate_private_key(65537, 2048).public_key()
        exchange.reply["keys"].append({"pem": public_pem(successor)})

    path = stall("play")
    signer.sit()
    edit(path, lambda lines: resign(acceptance_in(lines), house_key, time="2999-01-01T00:00:00.000Z"))
    status, said = relay(path)
    assert (status, "a proof of another bet" in said) == (3, True)
    proxy.on_reply = at("keys", declare_a_leak)
    status, said = relay(path)
    assert (status, "a thief could have made the file" in said) == (1, True)


def test_silence_at_the_relay_alone_is_called_a_stall(stall, proxy):
    path = stall("play")
    proxy.on_request = at("relay", lose)
    status, said = relay(path)
    assert (status, "it is stalling the round" in said) == (1, True)
