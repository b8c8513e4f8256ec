"""Structured logs: one JSON object a line, on standard error.

Tracebacks carry no local variables, since those would include keys and unplayed decks.
"""

import logging
import os
import sys
from contextlib import suppress

import orjson
import structlog
from structlog.typing import FilteringBoundLogger, Processor

log: FilteringBoundLogger = structlog.get_logger()


class _StandardError:
    """A log that cannot be written, as on a full disk, must not fail the work that it is about."""

    def write_line(self, line: bytes) -> None:
        with suppress(OSError):
            os.write(sys.stderr.fileno(), line + b"\n")

    info = warning = error = critical = write_line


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
