"""The draws that passed their checks, for a player."""

from collections.abc import Iterator

from cutcard_verify.protocol.encoding import Json

_BEACON = {
    "none": "none",
    "awaited": "named, and not yet used",
    "checked": "quicknet's round {}, whose signature holds",
    "unchecked": "quicknet's round {}, whose signature was NOT checked",
}


def describe_draw(draw: Json) -> Iterator[str]:
    yield f"Draw {draw['draw']} of {draw['house']}: {draw['state']}"
    yield f"  Day      {draw['start']} to {draw['end']}"
    yield "  Beacon   " + _BEACON[draw["beacon"]].format(draw["beacon_round"])
    if draw["tickets"] is not None:
        yield f"  Tickets  {draw['tickets']}, on a list of {draw['entrants']:,}"
    own = draw["player"] and draw["player"]["pseudonym"]
    if draw["player"]:
        yield "  Yours    " + (f"{draw['player']['tickets']}, as {own}" if own else "none: not on the list")
    for winner in draw["winners"]:
        notes = ", withheld" * winner["withheld"] + " (you)" * (winner["pseudonym"] == own)
        prize = f"{winner['prize']} {draw['currency']}"
        yield f"  Place {winner['place']:<3}{winner['pseudonym']}  {prize}{notes}"
