"""The requests that the back office's pages make, as paths below /v1/.

The player's page and Promotions load one tab at a time. Here each loads all of its tabs.
"""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from cutcard.store.base import Reader

Pages = dict[str, list[str]]
_PAGE = "limit=25"


async def office_pages(store: Reader) -> Pages:
    heavy = await store.value("SELECT player FROM rounds GROUP BY player ORDER BY COUNT(*) DESC LIMIT 1")
    (payment,) = await store.rows("SELECT * FROM payments ORDER BY seq DESC LIMIT 1")
    (usual,) = await store.rows("SELECT * FROM players WHERE name IS NOT NULL ORDER BY seq DESC LIMIT 1")
    round_id = await store.value("SELECT id FROM rounds WHERE player = ? LIMIT 1", heavy)
    race = await store.value("SELECT id FROM races")
    waiting = await store.rows("SELECT player FROM withdrawals WHERE state = 'pending' LIMIT 25")
    sought = (usual["name"], usual["reference"], round_id, payment["address"], payment["transaction_id"], "?")
    return {
        "Today": _today(),
        "Searches": [f"search?q={quote(text)}" for text in sought],
        "A usual player": _player(usual["id"]),
        "The heaviest player": _player(heavy),
        "The heaviest player, filtered": [
            f"players/{heavy}/rounds?table=red-dog&currency=BTC",
            f"players/{heavy}/rounds?state=reversed",
            f"players/{heavy}/rounds?to={_day(-300)}",
            f"players/{heavy}/ledger/latest?currency=BTC&to={_day(-300)}",
        ],
        "Round": [
            f"rounds/{round_id}",
            f"players/{heavy}",
            f"players/{heavy}/ledger?subject={round_id}",
            "keys",
        ],
        "Withdrawals": [
            "cashier/second-key",
            "cashier/withdrawals?state=pending&limit=1000",
            f"cashier/withdrawals?state=approved&{_PAGE}",
            f"cashier/withdrawals?state=claimed&{_PAGE}",
            *(f"players/{player}{part}" for (player,) in waiting for part in ("", "/summary")),
        ],
        "Promotions": [
            "promotions/status",
            "rates",
            f"races?state=open&{_PAGE}",
            f"races?state=closed&{_PAGE}",
            f"races/{race}",
            f"races/{race}/standings?{_PAGE}",
            *(f"{name}?{_PAGE}" for name in ("giveaways", "draws", "prizes", "rates/history")),
            *(f"referral/{name}?{_PAGE}" for name in ("terms", "referrers", "commissions")),
        ],
        "Players": [f"players?{_PAGE}", f"players?search=nobody&{_PAGE}"],
        "Operator log": [f"operator/log?{_PAGE}"],
        **{path: [path] for path in (*_reports(30), *_reports(365))},
    }


def downloads() -> list[str]:
    """Of a year."""
    lists = ("deposits", "withdrawals", "adjustments", "payments")
    paths = [f"cashier/{name}.csv?" for name in lists]
    paths += ["reports/profit.csv?", "reports/movements.csv?", "reports/turnover.csv?by=player,currency&"]
    return ["cashier/deposit-addresses.csv", *(f"{path}from={_day(-364)}&to={_day(1)}" for path in paths)]


def _day(from_today: int) -> str:
    return (datetime.now(UTC).date() + timedelta(from_today)).isoformat()


def _today() -> list[str]:
    dates = f"from={_day(-29)}&to={_day(1)}"
    reports = (f"turnover?by=day&{dates}", f"profit?by=day&{dates}", "returns", "liabilities")
    return ["operator/me", "status", "rates", *(f"reports/{report}" for report in reports)]


def _player(player: str) -> list[str]:
    lists = ("ledger/latest", "rounds", "keys", "deposits", "withdrawals")
    return [
        *(f"players/{player}{part}" for part in ("", "/summary", "/limits", "/signing-keys")),
        *(f"players/{player}/{name}?{_PAGE}" for name in lists),
        f"cashier/payments?player={player}&{_PAGE}",
    ]


def _reports(days: int) -> list[str]:
    """The page shows one at a time."""
    dates = f"from={_day(1 - days)}&to={_day(1)}"
    grouped = [
        f"{name}?by={by}&{dates}" for name in ("profit", "turnover") for by in ("day", "table", "currency")
    ]
    past = f"liabilities?at={_day(1 - days)}T12:00Z"
    return [f"reports/{report}" for report in (*grouped, f"movements?{dates}", past)]
