"""
200 deposits and payouts on two chains, with reorganisations and kills of the teller, the house and the nodes.

The seed fixes what is tried. Litecoin's wallet still picks its own coins, so what is right is read from the
blocks at the end, with none of the teller's code. Each balance, each payout, the ledger's fees and the
network's fees must match them to the smallest unit.
"""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from decimal import Decimal

import pytest

from tests.support.anvil import Anvil, RpcError
from tests.support.litecoin import Litecoin
from tests.support.seeds import FIRST_SEED
from tests.teller.blocks import ethereum_history, litecoin_history
from tests.teller.chains import DEPTH, EthereumChain, LitecoinChain, codes, coins
from tests.teller.interruptions import at_line, choose_line, kill_during_a_pass

pytestmark = [pytest.mark.external, pytest.mark.slow]

PLAYERS = 5
PLACES = {"LTC": 8, "ETH": 18, "USDT": 6}
FEES = {"LTC": "0.00100001", "ETH": "0.001000000000000001", "USDT": "0.010001"}
CAPS = {"max_payout": "10", "max_daily": "1000", "hot_ceiling": "50"}
FLOAT = Decimal(40)
# Each round has one of these, and five deposits or payouts, on each chain.
TROUBLES = [
    *["kill_teller"] * 8,
    *["reorganise"] * 4,
    *["kill_house", "kill_node", "undo_a_credit"] * 2,
    "replace_a_deposit",
    "delay_payouts",
]
MOVES_IN_A_ROUND = 5
# These tell of what the run did. Any other alert must be over at its end.
INCIDENTS = {"deposit-reversed", "payout-reorganised", "payout-failed", "cold-failed"}


class ShakyLitecoin(LitecoinChain):
    currencies = ("LTC",)
    history = staticmethod(litecoin_history)

    def pay(self, address, amount, currency):
        return self.node.pay(address, amount)

    def cold_address(self):
        """Of a script, since the outside wallet would spend what came to an address of its own."""
        return self.node.rpc("decodescript", "51")["segwit"]["addresses"][0]

    def fill_hot_wallet(self, address):
        self.node.pay_many([(address, str(FLOAT / 10))] * 10)

    def balance(self, address, currency):
        return self.node.balance(address)

    def reorganise(self, depth, chance):
        self.node.reorganise(depth)

    def undo(self, transaction_id):
        self.node.reorganise(DEPTH, self.node.double_spend(transaction_id))


class ShakyEthereum(EthereumChain):
    currencies = ("ETH", "USDT")
    history = staticmethod(ethereum_history)

    def table(self, caps, **changes):
        table = super().table(caps, **changes)
        table["currencies"]["USDT"] |= caps | {"least_sweep": "2"}
        return table

    def pay(self, address, amount, currency):
        return self.node.pay(address, amount, currency)

    def cold_address(self):
        return self.new_address()

    def fill_hot_wallet(self, address):
        for currency in self.currencies:
            self.node.pay(address, str(FLOAT), currency)

    def balance(self, address, currency):
        return self.node.balance(address, currency)

    def reorganise(self, depth, chance):
        """As in a real node, what the old blocks held waits again. Some of the teller's own is lost."""
        node, top = self.node, self.node.height()
        blocks = [node.rpc("eth_getBlockByNumber", hex(top - back), True) for back in reversed(range(depth))]
        undone = [
            (each["from"], node.raw(each["hash"])) for block in blocks for each in block["transactions"]
        ]
        node.reorganise(depth)
        for sender, raw in undone:
            if sender == node.accounts[0].lower() or chance.random() < 0.5:
                with suppress(RpcError):  # A sweep whose coins are not back yet.
                    node.broadcast(raw)

    def undo(self, transaction_id):
        self.node.reorganise(DEPTH)


class Run:
    def __init__(self, casino, new_teller, chains):
        self.casino, self.new_teller, self.chains = casino, new_teller, chains
        self.chance = random.Random(FIRST_SEED)
        self.done, self.alerts = Counter(), set()
        self.first_heights = {chain: chain.node.height() + 1 for chain in chains}
        self.cold = {chain: chain.cold_address() for chain in chains}
        self.tellers = {chain: self.open_teller(chain) for chain in chains}
        self.hot = {}
        for currency, fee in FEES.items():
            network = "litecoin" if currency == "LTC" else "ethereum"
            casino.post("/v1/cashier/terms", {"currency": currency, "network": network, "fee": fee})
        for chain in chains:
            self.run_pass(chain)
            self.hot[chain] = self.tellers[chain].chain.hot_address()
            chain.fill_hot_wallet(self.hot[chain])
            chain.node.mine(2 * DEPTH)
        self.players, self.addresses = [], {chain: {} for chain in chains}
        for number in range(PLAYERS):
            self.add_player(signs=number % 2 == 0)

    def add_player(self, signs):
        player = self.casino.new_player(signs=signs)
        self.players.append(player)
        for chain in self.chains:
            self.addresses[chain][player.id] = self.casino.address(player, chain.coin)
        return player

    def open_teller(self, chain):
        table = chain.table(CAPS, cold_address=self.cold[chain], spare_addresses=20, replace_after_blocks=2)
        return self.new_teller(chain.network, table)

    def run_pass(self, chain):
        self.tellers[chain].run_pass()
        self.alerts |= codes(self.tellers[chain])

    def play(self):
        plans = [self.chance.sample(TROUBLES, len(TROUBLES)) for _ in self.chains]
        for troubles in zip(*plans, strict=True):
            for chain, trouble in zip(self.chains, troubles, strict=True):
                for _ in range(MOVES_IN_A_ROUND):
                    self.move_coins(chain)
                getattr(self, trouble)(chain)
                self.run_pass(chain)
                chain.node.mine(self.chance.randint(1, DEPTH))

    def move_coins(self, chain):
        """A withdrawal, where chance wants one and the player has the money. Otherwise a deposit."""
        player, currency = self.chance.choice(self.players), self.chance.choice(chain.currencies)
        amount, wants_out = self.amount(currency), self.chance.random() < 0.6
        any_players = self.chance.choice(list(self.addresses[chain].values()))
        target = any_players if self.chance.random() < 0.15 else chain.new_address()
        if wants_out and (available := Decimal(self.casino.balance(player, currency))) > Decimal("0.1"):
            self.casino.withdraw(player, text(min(amount, available)), currency, target, fee=FEES[currency])
            self.done["withdrawals"] += 1
        else:
            chain.pay(self.addresses[chain][player.id], text(2 * amount), currency)
            self.done["deposits"] += 1

    def amount(self, currency):
        """Between 0.1 and 2, down to the smallest unit."""
        one = 10 ** PLACES[currency]
        return Decimal(self.chance.randint(one // 10, 2 * one)) / one

    def kill_teller(self, chain):
        for teller in self.tellers.values():
            teller.close()
        self.done["tellers killed"] += kill_during_a_pass(
            lambda: self.open_teller(chain), choose_line(self.chance)
        )
        chain.node.mine(self.chance.randint(0, 1))
        self.tellers = {each: self.open_teller(each) for each in self.chains}

    def kill_house(self, chain):
        self.kill(self.casino.node, chain)

    def kill_node(self, chain):
        self.kill(chain.node, chain)

    def kill(self, server, chain):
        with at_line(choose_line(self.chance), server.kill):
            self.run_pass(chain)
        server.kill()
        self.run_pass(chain)
        server.start()

    def reorganise(self, chain):
        self.run_pass(chain)
        chain.node.mine(self.chance.randint(1, DEPTH))
        self.run_pass(chain)
        chain.reorganise(self.chance.randint(1, DEPTH + 1), self.chance)

    def undo_a_credit(self, chain):
        """The player has withdrawn it by then, and is left with a debt unless the payout fails."""
        player = self.add_player(signs=False)
        chain.node.mine()
        paid = chain.pay(self.addresses[chain][player.id], "1", chain.coin)
        chain.node.mine(DEPTH)
        self.run_pass(chain)
        self.casino.withdraw(player, "0.9", chain.coin, chain.new_address())
        self.run_pass(chain)
        chain.undo(paid)

    def replace_a_deposit(self, chain):
        replace = chain.pay_and_replace(self.addresses[chain][self.players[0].id], "1")
        self.run_pass(chain)
        replace()

    def delay_payouts(self, chain):
        self.run_pass(chain)
        chain.mine_without_payouts(2)

    def settle(self, chain):
        for _ in range(30):
            chain.node.mine(DEPTH)
            self.run_pass(chain)
            status = self.tellers[chain].status
            waiting = self.withdrawals(chain, state="approved") + self.withdrawals(chain, state="claimed")
            if not (waiting or status["open_transfers"] or status["confirming_payments"]):
                return
        pytest.fail(f"{chain.network} did not come to rest: {status} {waiting}")

    def withdrawals(self, chain, **wanted):
        listed = self.casino.get("/v1/cashier/withdrawals", network=chain.network, limit=1000, **wanted)
        return listed["withdrawals"]

    def ledger(self, currency):
        """Each account's sum, over all players."""
        sums = Counter()
        [path] = (self.casino.node.folder / "data").glob("*.sqlite3")
        with closing(sqlite3.connect(path)) as store:
            for [legs] in store.execute("SELECT legs FROM ledger WHERE currency = ?", [currency]):
                sums.update({account: Decimal(change) for account, change in json.loads(legs).items()})
        return sums


def text(amount):
    return f"{amount.normalize():f}"


def total(payments, currency, address):
    return sum(amount for *where, amount in payments if where == [currency, address])


def check_that_chain_and_ledger_agree(run, chain):
    casino, teller, addresses = run.casino, run.tellers[chain], run.addresses[chain]
    own = (run.hot[chain], run.cold[chain])
    history = chain.history(chain.node, run.first_heights[chain], {run.hot[chain], *addresses.values()})
    sent = run.withdrawals(chain, state="sent")
    assert len(sent) >= 20

    paid_out = Counter(payment for payment in history.sent if payment[1] not in own)
    assert paid_out == Counter((each["currency"], each["address"], Decimal(each["payout"])) for each in sent)
    assert coins(teller.state.fees()) == history.fees > 0
    assert codes(teller) <= INCIDENTS

    for currency in chain.currencies:
        withdrawn = [(each["currency"], each["player"], Decimal(each["amount"])) for each in sent]
        for player in run.players:
            reply = casino.get("/v1/balances", player)
            has = Decimal(reply["balances"][currency]["available"]) - Decimal(reply["debts"].get(currency, 0))
            deposited = total(history.received, currency, addresses[player.id])
            assert has == deposited - total(withdrawn, currency, player.id)

        ledger = run.ledger(currency)
        assert ledger["fees"] == Decimal(FEES[currency]) * sum(each["currency"] == currency for each in sent)
        held = sum(chain.balance(address, currency) for address in (*own, *addresses.values()))
        network_fees = history.fees if currency == chain.coin else 0
        assert held == FLOAT + ledger["available"] + ledger["shortfall"] + ledger["fees"] - network_fees
        assert Decimal(casino.get("/v1/reports/liabilities")["cover"][currency]["holdings"]) == held


@pytest.fixture
def seed():
    return random.Random(FIRST_SEED).randbytes(64)


@pytest.fixture
def chains(request, tmp_path):
    """On nodes of their own, so that no other test's leavings change the run."""
    litecoin = Litecoin(tmp_path / "litecoin")
    request.addfinalizer(litecoin.remove)
    anvil = Anvil(tmp_path / "anvil")
    request.addfinalizer(anvil.remove)
    return [ShakyLitecoin(litecoin), ShakyEthereum(anvil)]


def test_chain_and_ledger_agree_to_the_smallest_unit(chains, casino, new_teller):
    run = Run(casino, new_teller, chains)
    run.play()
    assert run.done["deposits"] + run.done["withdrawals"] == 200
    assert run.done["tellers killed"] >= 4
    assert {"deposit-reversed", "house-unreachable", "node-unreachable"} <= run.alerts
    assert "teller-error" not in run.alerts
    for chain in run.chains:
        run.settle(chain)
        check_that_chain_and_ledger_agree(run, chain)
    assert run.ledger("ETH")["shortfall"] < 0
