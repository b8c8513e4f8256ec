"""Publishes a root in the test's own process, which is quicker than starting the builder's."""

from cutcard.liability_tree.building import build
from cutcard.liability_tree.publishing import publish_root


async def publish(house):
    """Today's signed root, or None if it is not due."""
    return await publish_root(house, lambda _, house_id, day: build(house.store, house_id, day))


async def inclusion_of(player):
    return await player.get("/v1/liabilities/inclusion")
