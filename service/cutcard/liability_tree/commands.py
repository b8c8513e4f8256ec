"""`cutcard roots`."""

from typing import TYPE_CHECKING

from cutcard.base.errors import SetupError
from cutcard.cli.local import DataDir, KeysDir, run
from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.output import print_json

if TYPE_CHECKING:
    from cutcard.base.settings import Settings

commands = OperatorCommands(name="roots", help="The daily proof of liabilities.")


@commands.command("list")
def list_roots(operator: Operator, cursor: str | None = None, limit: int = 100) -> None:
    """Print the signed roots, newest first."""
    operator.show("GET", "/v1/liabilities/roots", cursor=cursor, limit=limit)


@commands.command()
def publish(data_dir: DataDir = None, keys_dir: KeysDir = None) -> None:
    """Print today's root, building it first if there is none. A running node does this by itself."""
    from cutcard.base.settings import Settings, read_settings

    print_json(run(_publish(read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir))))


async def _publish(settings: "Settings") -> object:
    from cutcard.base.logs import configure_logs
    from cutcard.house.opening import bare_house
    from cutcard.house.state import read_state, require_unfrozen
    from cutcard.liability_tree.publishing import day_of, publish_root
    from cutcard.liability_tree.roots import newest_root
    from cutcard.store.connect import open_store
    from cutcard.store.migrate import require_current_schema

    configure_logs()
    async with open_store(settings, create=False) as store:
        await require_current_schema(store)
        house = await bare_house(settings, store)
        # An old copy of the store would sign a second root for a day, which convicts the house.
        house.high_water.guard_store()
        await house.high_water.advance()
        await require_unfrozen(store)
        house.keys.signing_key((await read_state(store)).signing_key)
        today = day_of(house.clock())
        await publish_root(house)
        await house.high_water.advance()
        root = await newest_root(store)
    if root is None or root.signed["statement"]["day"] < today:
        raise SetupError("Another build is under way, or was cut short. Try again in two minutes.")
    return root.signed
