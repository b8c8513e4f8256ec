"""`cutcard wallets`."""

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()


@commands.command()
def wallets(operator: Operator) -> None:
    """Print what each network's wallets last reported: holdings and alerts."""
    operator.show("GET", "/v1/cashier/wallets")
