"""What the promotions' tests share."""

from cutcard.promotions.counting import count_batch

# Ante and Play both stand, so twice the Ante counts.
LOSING_HAND = "Kh 9d 4c As Ad 3c"
DEALER_DOES_NOT_QUALIFY = "Kh 9d 4c Js 8d 3c"


async def count(house):
    while await count_batch(house):
        pass


async def fold(player, ante, currency="USDT", table="three-card"):
    """A round that counts exactly its Ante, whatever the cards."""
    return await player.act(await player.bet({"ante": ante}, table, currency), "fold")


async def reverse(api, played):
    return await api.post(f"/v1/rounds/{played['id']}/reverse", {"reason": "malfunction"})
