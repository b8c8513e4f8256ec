"""The commands. Each module here has `commands`, a `typer.Typer`, and is offered by being here."""
