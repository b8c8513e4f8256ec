"""Puts a teller together from its settings, and prepares its folder the first time."""

from contextlib import ExitStack, closing

from cutcard_teller.chain import Chain
from cutcard_teller.house import House
from cutcard_teller.settings import Settings, chain_type
from cutcard_teller.state import Clock, SetupError, State, now
from cutcard_teller.teller import Teller
from cutcard_verify.protocol.encoding import Json


def initialise(settings: Settings, network: str, seed: bytes | None, is_new_seed: bool) -> Json:
    """Checks the node, and ties the state to this wallet. Safe to repeat."""
    with (
        closing(State(settings.state_path, network)) as state,
        closing(_open_chain(settings, state, seed)) as chain,
    ):
        chain_settings = settings.chains[network]
        if not is_new_seed and state.cursor() is None and chain_settings.start_height:
            state.set_fact("start_height", chain_settings.start_height)
        chain.prepare()
        height = chain.check()
        with state.transaction():
            if is_new_seed:
                # Nobody has paid a wallet that did not exist. The margin is for a reorganisation.
                state.set_fact("start_height", max(0, height - chain_settings.confirmations))
            state.set_fact("wallet", [settings.general.nets, chain.public_key()])
        return {
            "hot_address": chain.hot_address(),
            "public_key": chain.public_key(),
            "start_height": state.start_height,
        }


def open_state(settings: Settings, network: str, clock: Clock = now) -> State:
    """Never makes a new one, since a teller that has lost its state has lost its pinned keys too."""
    if settings.state_path.exists():
        state = State(settings.state_path, network, clock)
        if state.fact("wallet"):
            return state
        state.close()
    raise SetupError(f"{settings.folder} holds no state for {network}. Run `cutcard-teller init`.")


def open_house(settings: Settings, state: State) -> House:
    return House(settings.general.house_url, settings.operator_key(), settings.general.nets, state)


def open_teller(settings: Settings, network: str, seed: bytes | None, clock: Clock = now) -> Teller:
    with ExitStack() as on_failure:
        state = on_failure.enter_context(closing(open_state(settings, network, clock)))
        chain = on_failure.enter_context(closing(_open_chain(settings, state, seed)))
        teller = Teller(state, open_house(settings, state), chain, settings.chains[network], seed is None)
        on_failure.pop_all()
    return teller


def _open_chain(settings: Settings, state: State, seed: bytes | None) -> Chain:
    network, nets = state.network, settings.general.nets
    try:
        chain = chain_type(network)(network, nets, settings.chains[network], seed, state)
    except ValueError as error:
        raise SetupError(f"{network}: {error}") from None
    if state.fact("wallet") not in (None, [nets, chain.public_key()]):
        chain.close()
        raise SetupError(f"{settings.state_path} belongs to other keys, or other nets, for {network}.")
    return chain
