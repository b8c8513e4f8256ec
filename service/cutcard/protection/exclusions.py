"""Cool-off and self-exclusion. Either can be lengthened, and nobody can shorten one."""

from cutcard.store.base import Reader


async def is_excluded(reader: Reader, player: str, now: int) -> bool:
    """Whether the player must be left out of promotions: cooling off, self-excluded, or closed."""
    found = await reader.value(
        "SELECT 1 FROM players WHERE id = ? AND (state = 'closed' "
        "OR EXISTS (SELECT 1 FROM exclusions WHERE player = players.id AND until > ?))",
        *(player, now),
    )
    return found is not None
