"""`cutcard promotions`."""

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands(name="promotions", help="The state of counting, and prizes.")


@commands.command()
def status(operator: Operator) -> None:
    """Print how far counting has got, and which rounds wait for a rate."""
    operator.show("GET", "/v1/promotions/status")


@commands.command()
def prizes(
    operator: Operator, player: str | None = None, cursor: str | None = None, limit: int = 100
) -> None:
    """Print the prizes of races and giveaways, newest first."""
    operator.show("GET", "/v1/prizes", player=player, cursor=cursor, limit=limit)
