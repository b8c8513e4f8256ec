"""Assembles the verifier page as one file, from the very modules and styles that the casino loads.

A page opened from disk may not import modules, so each becomes a function that returns its exports. Only
named imports and exported declarations are understood; any other form is refused, never guessed at.
"""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from string import Template

STATIC = Path(__file__).resolve().parent / "static"

_STYLES = ("base.css", "cards.css", "verify/verify.css")
_IMPORT = re.compile(r'^import (?P<names>\{[\w\s,]+\}) from "(?P<path>\.[\w./-]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function\*?|class|const) (\w+))", re.MULTILINE)
_CANNOT_INLINE = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    html: str
    content_security_policy: str


@cache
def verify_page() -> Page:
    script = _bundle("verify/main.js")
    style = "\n".join(_read(name) for name in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    html = Template(_read("../verify.html")).substitute(policy=policy, style=style, script=script)
    return Page(html, policy)


def _read(name: str) -> str:
    # Text mode turns CRLF into LF, as a browser does before it hashes an inline script.
    return (STATIC / name).read_text(encoding="utf-8")


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _bundle(entry: str) -> str:
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if name not in imports:
            imports[name] = [_resolve(name, found["path"]) for found in _IMPORT.finditer(_read(name))]
            waiting += imports[name]
    return "\nconst MODULES = {};\n" + "".join(map(_wrap, TopologicalSorter(imports).static_order()))


def _resolve(importer: str, path: str) -> str:
    return ((STATIC / importer).parent / path).resolve().relative_to(STATIC).as_posix()


def _wrap(name: str) -> str:
    def bind(found: re.Match[str]) -> str:
        return f'const {found["names"].replace(" as ", ": ")} = MODULES["{_resolve(name, found["path"])}"];\n'

    source = _read(name)
    body = _EXPORT.sub("", _IMPORT.sub(bind, source))
    if refused := _CANNOT_INLINE.search(body):
        raise ValueError(f"{name} cannot be put inline because of {refused[0]!r}")
    exports = ", ".join(_EXPORT.findall(source))
    return f'\nMODULES["{name}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n'
