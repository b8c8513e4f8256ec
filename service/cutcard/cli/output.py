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
