"""Makes a release's second house: one for test nets, with players who sign, and a teller on two local chains.

It runs in this process, where nothing happens in the background, so what it leaves does not depend on luck.
"""

import asyncio
import json
import shutil
from contextlib import ExitStack, closing, suppress

from cutcard.base.clock import DAY_MS, system_clock
from cutcard.base.settings import Settings
from cutcard.client import Client, UnreachableError, new_phrase, sign_up
from cutcard.house.opening import open_house
from cutcard.promotions.races.series import open_coming_races
from cutcard.recovery.backup import back_up
from cutcard_teller.keys import load_phrase, seed_of
from cutcard_teller.opening import open_teller
from cutcard_teller.settings import read_settings
from cutcard_verify.protocol.encoding import format_time
from tests.accounts.enrolling import invite, start_change
from tests.books.recount import count_books
from tests.cashier.steps import set_terms
from tests.cashier.test_second_key import require_two_keys, try_credit, waits
from tests.liability_tree.steps import publish
from tests.promotions.support import count
from tests.support.anvil import Anvil
from tests.support.houses import serving
from tests.support.litecoin import Litecoin
from tests.support.processes import OPERATOR_KEY, run_command
from tests.support.signing import signing_player
from tests.teller.chains import DEPTH, EthereumChain, LitecoinChain

FOLDER = "test-nets"
FEE = "0.001"
TELLER_FILE = """\
house_url = "{house_url}"
nets = "test"
operator_key_file = "teller.key"
passphrase_file = "passphrase"

[ethereum]
rpc_url = "{anvil.url}"
chain_id = {anvil.chain_id}
confirmations = {depth}
spare_addresses = 2
currencies.ETH = {{ max_payout = "10", max_daily = "100" }}

[litecoin]
rpc_url = "{litecoin.url}"
confirmations = {depth}
spare_addresses = 2
fallback_fee_rate = 10
currencies.LTC = {{ max_payout = "10", max_daily = "100" }}
"""
# A replay of the feed gives these back to the letter.
REPLAYED_READS = [
    "/v1/cashier/terms",
    "/v1/cashier/deposits",
    "/v1/cashier/second-key",
    "/v1/races",
    "/v1/referral/referrers",
    "/v1/referral/commissions",
]
OTHER_READS = [
    "/v1/cashier/withdrawals",
    "/v1/cashier/deposit-addresses",
    "/v1/cashier/payments",
    "/v1/liabilities/roots",
    "/v1/reports/profit",
]


def house_settings(folder, **changes):
    places = {"data_dir": folder / "data", "keys_dir": folder / "keys"}
    return Settings(**places | changes, test_nets=True, sign_up=True, operator_key=OPERATOR_KEY)


def open_tellers(folder, stack):
    """By network. No node is called."""
    settings = read_settings(folder / "teller.toml")
    seed = seed_of(load_phrase(settings.keys_path, settings.passphrase()))
    return {
        network: stack.enter_context(closing(open_teller(settings, network, seed)))
        for network in settings.chains
    }


def open_transfers_of(teller):
    return [
        {
            "id": transfer.id,
            "purpose": transfer.order.purpose,
            "amount": str(transfer.order.amount),
            "address": transfer.order.address,
            "spends": transfer.spends,
            "versions": {version.transaction_id: version.raw.hex() for version in transfer.versions},
        }
        for transfer in teller.state.open_transfers()
    ]


def _start_chains(scratch, stack):
    anvil = Anvil(scratch / "anvil")
    stack.callback(anvil.remove)
    litecoin = Litecoin(scratch / "litecoin")
    stack.callback(litecoin.remove)
    return [EthereumChain(anvil), LitecoinChain(litecoin)]


async def _start_tellers(api, folder, chains, stack):
    anvil, litecoin = (chain.node for chain in chains)
    text = TELLER_FILE.format(house_url=api.url, anvil=anvil, litecoin=litecoin, depth=DEPTH)
    (folder / "teller.toml").write_text(text)
    (folder / "teller.key").write_text((await api.staff("cashier", "events", name="teller")).key)
    (folder / "passphrase").write_text("a throwaway café passphrase", encoding="utf-8")
    run_command("cutcard-teller", "init", cwd=folder).check_returncode()
    tellers = open_tellers(folder, stack)
    for chain in chains:
        await asyncio.to_thread(tellers[chain.network].run_pass)
        await asyncio.to_thread(chain.fill, tellers[chain.network])
    return tellers


def _deposit_and_play(bot, chains, tellers):
    for chain in chains:
        chain.node.pay(bot.deposit_address(chain.coin, chain.network).address, "5")
        chain.confirm(tellers[chain.network])
    table = bot.sit("three-card")
    table.bet("ETH", ante="0.01", pair_plus="0.01")
    table.decide("play")
    table = bot.sit("red-dog")
    if table.bet("ETH", ante="0.01").actions:
        table.decide("raise")


async def _leave_money_on_its_way(api, bot, chain, teller):
    """One withdrawal is paid. Another, and a payment to the player, wait for blocks."""

    async def withdraw(reference):
        arguments = (chain.coin, "0.5", chain.new_address())
        made = await asyncio.to_thread(bot.withdraw, *arguments, reference=reference, fee=FEE)
        await api.post(f"/v1/withdrawals/{made.id}/approve")
        await asyncio.to_thread(teller.run_pass)

    await withdraw(f"paid in {chain.coin}")
    await asyncio.to_thread(chain.confirm, teller)
    given = await asyncio.to_thread(bot.deposit_address, chain.coin, chain.network)
    chain.node.pay(given.address, "1")
    chain.node.mine()
    await withdraw(f"open in {chain.coin}")


async def _set_offers(api, chains, referrer):
    await api.post("/v1/rates", {"rates": {"ETH": "2500", "LTC": "80", "USDT": "1"}})
    await api.post(f"/v1/players/{referrer.id}/referral-terms", {"basis": "counted", "share": "0.015"})
    end = format_time(system_clock() + DAY_MS // 2)
    await api.post(
        "/v1/races",
        {
            "name": "Daily",
            "end": end,
            "currency": "ETH",
            "prizes": ["0.5"],
            "reference": "daily",
            "repeat": "daily",
            "public": True,
        },
    )
    for chain in chains:
        await set_terms(api, currency=chain.coin, network=chain.network, fee=FEE, least_deposit="0.01")


async def _leave_acts_waiting(api, ann, referrer):
    newcomer = await api.new_player({})
    await require_two_keys(api)
    waits(await try_credit(ann, newcomer, "adjustment"))
    device, change = await start_change(api, referrer)
    return {
        "newcomer": {"id": newcomer.id, "invitation": await invite(api, newcomer), "first_key": ann.key},
        "key_change": {"player": referrer.id, "phrase": device.phrase, "effective": change["effective"]},
    }


def _leave_a_round_open(bot, folder):
    table = bot.sit("three-card")
    table.bet("ETH", ante="0.02")
    bot.signed_balances()
    bot.export_evidence(folder / "evidence.jsonl")
    return table


async def _make_history(house, api, folder, chains, stack):
    referrer, ann = await signing_player(api), await api.staff("cashier", name="Ann")
    tellers = await _start_tellers(api, folder, chains, stack)
    phrase, journal = new_phrase(), folder / "journal"
    await asyncio.to_thread(sign_up, api.url, phrase, referrer=referrer.referral_code, journal=journal)
    await back_up(house.settings, folder / "backup.sqlite3")

    await _set_offers(api, chains, referrer)
    bot = stack.enter_context(
        await asyncio.to_thread(Client, api.url, phrase=phrase, journal=journal, retries=0)
    )
    await asyncio.to_thread(_deposit_and_play, bot, chains, tellers)
    for chain in chains:
        await _leave_money_on_its_way(api, bot, chain, tellers[chain.network])
    waiting = await _leave_acts_waiting(api, ann, referrer)
    for teller in tellers.values():
        await asyncio.to_thread(teller.run_pass)
    await open_coming_races(house)
    await count(house)
    await publish(house)
    table = await asyncio.to_thread(_leave_a_round_open, bot, folder)
    await count_books(house)

    events = await api.events()
    (folder / "feed.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    signed = await asyncio.to_thread(bot.signed_balances)
    facts = {
        "time": format_time(system_clock()),
        "port": int(api.url.rpartition(":")[2]),
        "house": house.id,
        "player": {"id": bot.player, "phrase": phrase, "play_secret": bot.play_secret},
        "open_round": table.round.id,
        "owed": {currency: str(amount) for currency, amount in signed.items()},
        "replies": {path: await api.get(path) for path in REPLAYED_READS + OTHER_READS},
        "transfers": {network: open_transfers_of(teller) for network, teller in tellers.items()},
    }
    (folder / "facts.json").write_text(json.dumps(facts | waiting))
    return bot, table


async def make_coin_house(folder, scratch):
    """The chains keep their files in `scratch`."""
    folder.mkdir()
    with ExitStack() as stack:
        chains = _start_chains(scratch, stack)
        async with open_house(house_settings(folder)) as house, serving(house) as api:
            bot, table = await _make_history(house, api, folder, chains, stack)
        # The house has stopped, so the decision is signed and never arrives.
        with suppress(UnreachableError):
            table.decide("play")
        shutil.copy(bot.write_evidence("three-card"), folder / "relay.jsonl")
