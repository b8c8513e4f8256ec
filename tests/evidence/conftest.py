from tests.promises.test_releases import facts, release  # noqa: F401
from tests.recovery.conftest import backup, empty_store, restored  # noqa: F401
