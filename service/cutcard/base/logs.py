"""Structured logs: one JSON object a line, on standard error.

Tracebacks carry no local variables, since those would include keys and unplayed decks.
"""

import logging
import os
import sys
from contextlib import suppress
from datetime import UTC, datetime

import orjson
import structlog
from structlog.typing import FilteringBoundLogger, Processor

log: FilteringBoundLogger = structlog.get_logger()


def _write_line(line: bytes) -> None:
    # A log that cannot be written, as on a full disk, must not fail the work that it is about.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), line + b"\n")


class _StandardError:
    info = warning = error = critical = staticmethod(_write_line)


def log_often(fields: dict[str, object]) -> None:
    """As `log.info` would, at a fraction of the cost, for the line that every request makes."""
    _write_line(orjson.dumps({**fields, "level": "info", "time": datetime.now(UTC)}, option=orjson.OPT_UTC_Z))


def configure_logs() -> None:
    common: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*common, structlog.processors.JSONRenderer(orjson.dumps)],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=lambda *_: _StandardError(),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(structlog.processors.JSONRenderer(), foreign_pre_chain=common)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
