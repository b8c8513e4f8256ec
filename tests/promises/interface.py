"""All that other programs may be written against, a fact a line. Run it to add new facts to interface.txt."""

import asyncio
import dataclasses
import inspect
import pkgutil
import re
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_args

import typer
from prometheus_client.parser import text_string_to_metric_families

import cutcard
from cutcard import client
from cutcard.base.settings import EnvironmentSettings, Settings
from cutcard.cli.main import create_command
from cutcard.house.opening import open_house
from cutcard.http.app import create_app
from cutcard.monitoring.metrics import render_metrics
from cutcard_teller import settings as teller_settings
from cutcard_teller.commands import commands as teller_commands
from cutcard_teller.metrics import Metrics
from cutcard_verify import checks
from tests.support.processes import run_command

SNAPSHOT = Path(__file__).with_name("interface.txt")
REQUIRED = "required "


def _schema_facts(name, schema, is_input):
    if "$ref" in schema:
        yield f"shape {name} is {schema['$ref'].rpartition('/')[2]}"
    if "type" in schema:
        yield f"shape {name} is {schema['type']}"
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"shape {name} may be {value}"
    for member, described in schema.get("properties", {}).items():
        yield from _schema_facts(f"{name}.{member}", described, is_input)
    for member in schema.get("required", []):
        yield f"{REQUIRED}{name} {member}" if is_input else f"shape {name} always has {member}"
    for part in [*schema.get("anyOf", []), *schema.get("oneOf", [])]:
        yield from _schema_facts(name, part, is_input)
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _schema_facts(f"{name}[]", inner, is_input)


def _operation_facts(route, operation):
    yield f"route {route}"
    yield f"operation {route} is {operation['operationId']}"
    for scheme in operation["security"]:
        yield f"access {route} {scheme}"
    for parameter in operation.get("parameters", []):
        if parameter["in"] == "query":
            yield f"query {route} {parameter['name']}"
            if parameter.get("required"):
                yield f"{REQUIRED}{route} {parameter['name']}"
    for side, message in [
        ("body", operation.get("requestBody", {})),
        ("reply", operation["responses"]["200"]),
    ]:
        for media_type, content in message.get("content", {}).items():
            yield f"media {route} {side} {media_type}"
            yield from _schema_facts(f"{route} {side}", content.get("schema", {}), side == "body")


def _api_facts():
    document = create_app().openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield from _operation_facts(f"{method.upper()} {path}", operation)
    schemas = document["components"]["schemas"]
    operations = [operation for methods in document["paths"].values() for operation in methods.values()]
    inputs = _referenced([operation.get("requestBody") for operation in operations], schemas)
    for name, schema in schemas.items():
        yield from _schema_facts(name, schema, is_input=name in inputs)


def _referenced(value, schemas):
    names = set(re.findall(r"#/components/schemas/([^']+)", repr(value)))
    return names.union(*(_referenced(schemas[name], schemas) for name in names))


def _command_facts(name, command):
    yield f"command {name}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        spellings = (
            [f"argument-{arguments.index(parameter) + 1}"] if parameter in arguments else parameter.opts
        )
        yield from (f"option {name} {spelling}" for spelling in [*spellings, *parameter.secondary_opts])
        if parameter.required:
            yield f"{REQUIRED}{name} {spellings[0]}"
        if parameter.envvar:
            yield f"setting {parameter.envvar}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _command_facts(f"{name} {word}", subcommand)


def _call_facts(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"python {name} takes {parameter.name}" + (
            "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
        )
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
            yield f"{REQUIRED}{name} {parameter.name}"


def _class_facts(name, kind):
    yield from (f"python {name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    attributes = re.findall(r"self\.(\w+)(?::.*)? = ", inspect.getsource(kind))
    for member in [member for member in [*vars(kind), *fields, *attributes] if not member.startswith("_")]:
        yield f"python {name}.{member}"
        if inspect.isfunction(getattr(kind, member, None)):
            yield from _call_facts(f"{name}.{member}", getattr(kind, member))


def _python_facts():
    exported = {name: getattr(module, name) for module in (client, checks) for name in module.__all__}
    for name, value in exported.items():
        yield f"python {name}"
        if inspect.isclass(value):
            yield from _class_facts(name, value)
        if inspect.isfunction(value) or value in (client.Client, checks.Keyring):
            yield from _call_facts(name, value)


def _setting_facts():
    for module in pkgutil.walk_packages(cutcard.__path__, "cutcard."):
        import_module(module.name)
    for kind in EnvironmentSettings.__subclasses__():
        yield from (f"setting CUTCARD_{name.upper()}" for name in kind.model_fields)


def _table_facts(name, section):
    yield f"table {name}"
    for key, field in section.model_fields.items():
        yield f"key {name} {key}"
        if field.is_required():
            yield f"{REQUIRED}{name} {key}"


def _teller_file_facts():
    yield from _table_facts("teller.toml", teller_settings.General)
    for network in teller_settings._CHAINS:
        section = teller_settings.chain_type(network).settings_type
        _, of_currency = get_args(section.model_fields["currencies"].annotation)
        yield from _table_facts(f"teller.toml [{network}]", section)
        yield from _table_facts(f"teller.toml [{network}.currencies.CODE]", of_currency)


async def _metrics_of_a_new_house():
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(data_dir=Path(scratch, "data"), keys_dir=Path(scratch, "keys"), database_url=None)
        async with open_house(settings) as house:
            return (await render_metrics(house)).decode()


def _metric_facts():
    for metric in text_string_to_metric_families(asyncio.run(_metrics_of_a_new_house())):
        if metric.name.startswith("cutcard_"):
            yield f"metric {metric.name} is a {metric.type}"
    for metric in Metrics([]).collect():
        yield f"metric {metric.name} is a {metric.type}"
        yield from (f"metric {metric.name} has {label}" for label in metric._labelnames)


@cache
def current_interface():
    verifier_options = re.findall(r"--[a-z][a-z-]*", run_command("cutcard-verify", "--help").stdout)
    return {
        *_api_facts(),
        *_command_facts("cutcard", typer.main.get_command(create_command())),
        *_command_facts("cutcard-teller", typer.main.get_command(teller_commands)),
        "setting CUTCARD_TELLER_OPERATOR_KEY",
        "setting CUTCARD_TELLER_PASSPHRASE",
        *(f"option cutcard-verify {option}" for option in verifier_options),
        *_python_facts(),
        *_setting_facts(),
        *_teller_file_facts(),
        *_metric_facts(),
    }


def promised_interface():
    return set(SNAPSHOT.read_text().splitlines())


def breaks(promised, current):
    """What has gone, and each input that a call which worked before would now lack."""
    gone = {fact for fact in promised - current if not fact.startswith(REQUIRED)}
    newly_required = {fact for fact in current - promised if fact.startswith(REQUIRED)}
    return gone | {
        fact for fact in newly_required if _existed(fact.removeprefix(REQUIRED).rpartition(" ")[0], promised)
    }


def _existed(owner, promised):
    return not promised.isdisjoint(
        {
            f"route {owner}",
            f"command {owner}",
            f"python {owner}",
            f"table {owner}",
            f"shape {owner} is object",
        }
    )


if __name__ == "__main__":
    if SNAPSHOT.exists() and (broken := breaks(promised_interface(), current_interface())):
        raise SystemExit("These would break programs:\n" + "\n".join(sorted(broken)))
    SNAPSHOT.write_text("".join(f"{fact}\n" for fact in sorted(current_interface())))
