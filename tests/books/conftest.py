from tests.promises.test_releases import facts, release
from tests.recovery.conftest import empty_store, restored

__all__ = ["empty_store", "facts", "release", "restored"]
