"""The groups and the order in which `cutcard --help` lists the commands."""

from typing import Any

from typer.core import TyperGroup

_GROUPS = {
    "Start here": "serve play",
    "For players and test labs": "odds shuffles",
    "For operators: players and money": (
        "status search players limits terms second-key "
        "deposit deposits withdrawals adjustments liabilities roots wallets"
    ),
    "For operators: tables and promotions": "open close rounds races giveaways referral rates promotions",
    "For operators: reports and events": (
        "audit turnover profit movements returns metrics log events event-types webhooks"
    ),
    "For operators: keys and the store": "api-keys keys backup restore reconcile migrate move",
}


class GroupedCommands(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        titles = {name: title for title, names in _GROUPS.items() for name in names.split()}
        self.commands = {name: self.commands[name] for name in [*titles, *self.commands]}
        for name, command in self.commands.items():
            command.rich_help_panel = titles.get(name, "For operators: more")  # type: ignore[attr-defined]
