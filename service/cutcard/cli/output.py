"""Prints results so that users' text cannot drive the terminal."""

import json

import typer


def printable(text: str) -> str:
    return "".join(
        letter if letter.isprintable() else json.dumps(letter)[1:-1].replace("\x7f", r"\u007f")
        for letter in text
    )


def print_json(value: object) -> None:
    lines = json.dumps(value, indent=2, ensure_ascii=False).split("\n")
    typer.echo("\n".join(map(printable, lines)))


class PrintedFindings:
    """An audit's findings, printed as they come, since there may be too many to keep."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, finding: str) -> None:
        self.count += 1
        typer.echo(printable(finding))
