from tests.recovery.conftest import backup, empty_store, restored  # noqa: F401
