import pytest

from tests.support.processes import Postgres


@pytest.fixture
def own_postgres():
    """One that the test may kill or freeze."""
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def two_nodes(new_node, postgres, redis):
    """Starts two nodes at once on one empty database, with any other settings."""

    def start(**settings):
        settings = {"database_url": postgres.new_database(), "redis_url": redis.url, **settings}
        nodes = [new_node(**settings).launch() for _ in range(2)]
        return [node.wait_until_ready() for node in nodes]

    return start
