"""`cutcard keys`."""

import time
from typing import Annotated, Literal

import typer

from cutcard.cli.local import KeysDir, run
from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.output import print_json

commands = OperatorCommands(name="keys", help="Rotate the house's signing key and deck key.")

Kind = Annotated[Literal["signing", "deck"], typer.Argument(help="Which key.")]
_POLL_S = 1.0


@commands.command("list")
def list_keys(operator: Operator) -> None:
    """Print the house's keys, what still needs each, and whether that node has its file."""
    operator.show("GET", "/v1/house/keys")


@commands.command()
def prepare(kind: Kind, keys_dir: KeysDir = None) -> None:
    """Make a key file here, to copy to every node before `rotate --key`. Needs no service."""
    from cutcard.base.settings import Settings, read_settings
    from cutcard.house.key_changes import KeyKind
    from cutcard.house.keyring import Keyring
    from cutcard.recovery.key_report import describe_key
    from cutcard.recovery.rotation import make_key

    keys = Keyring(read_settings(Settings, keys_dir=keys_dir).keys_dir)
    key = run(make_key(keys, KeyKind(kind)))
    print_json(describe_key(keys, KeyKind(kind), key))


@commands.command()
def rotate(
    operator: Operator,
    kind: Kind,
    key: Annotated[
        str | None, typer.Option(help="A prepared key. Without it the node makes one, in a shared folder.")
    ] = None,
    leaked: Annotated[bool, typer.Option("--leaked", help="Trust no earlier key of this kind.")] = False,
) -> None:
    """Make a new key active, and wait until the seats have moved to it."""
    key = key or operator.send("POST", "/v1/house/keys", {"kind": kind}).json()["key"]
    typer.echo(f"Rotating. To repeat this very rotation, add --key {key}", err=True)
    report = operator.send(
        "POST", "/v1/house/keys/rotate", {"kind": kind, "key": key, "leaked": leaked}
    ).json()
    while report["sweeping"]:
        time.sleep(_POLL_S)
        report = operator.send("GET", "/v1/house/keys").json()
    print_json(report)
    if leaked and kind == "deck":
        typer.echo("The house is closed. Look at exposed_rounds, then run `cutcard open`.", err=True)
    elif leaked:
        typer.echo("Publish the new house.pem, and tell players to pin it alone.", err=True)
    typer.echo("Back up the keys folder now.", err=True)
