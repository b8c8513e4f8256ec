"""`cutcard liabilities`."""

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()


@commands.command()
def liabilities(operator: Operator) -> None:
    """Print what the house owes its players in each currency, and how far its wallets cover that."""
    operator.show("GET", "/v1/reports/liabilities")
