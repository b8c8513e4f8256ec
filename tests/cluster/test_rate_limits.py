import asyncio
import itertools
from contextlib import AsyncExitStack

import httpx
import pytest
from limits import parse
from redis import Redis

from cutcard.base.shared_redis import SharedRedis
from cutcard.http import rate_limits
from cutcard.http.rate_limits import RateLimiter, address_group
from tests.cluster.roaming import eventually, frozen, logged
from tests.support.api import Api, refusal


def get(node, path, key=None, forwarded=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    headers |= {"X-Forwarded-For": forwarded} if forwarded else {}
    return httpx.get(node.url + path, headers=headers, timeout=60, verify=False)


def statuses(nodes, key, count):
    return [get(nodes[turn % len(nodes)], "/v1/balances", key).status_code for turn in range(count)]


async def new_keys(node, count):
    async with Api(node.url) as api:
        return [(await api.new_player({})).key for _ in range(count)]


async def test_each_key_and_each_address_without_one_has_its_own_limit(new_node):
    node = new_node(rate_limit="3/hour").start()
    key, other_key = await new_keys(node, 2)
    replies = [get(node, path, key) for path in ("/v1/balances", "/v1/rounds/none", "/v1/keys", "/v1/keys")]
    assert [reply.status_code for reply in replies] == [200, 404, 200, 429]
    assert [reply.headers["RateLimit-Remaining"] for reply in replies] == ["2", "1", "0", "0"]
    assert {reply.headers["RateLimit-Limit"] for reply in replies} == {"3"}
    assert refusal(replies[3]) == (429, "rate-limited")
    assert 0 < int(replies[3].headers["Retry-After"]) == int(replies[3].headers["RateLimit-Reset"]) <= 3600

    guesses = [get(node, "/v1/balances", f"guess-{n}", forwarded=f"192.0.2.{n}") for n in range(4)]
    assert [reply.status_code for reply in guesses] == [401, 401, 401, 429]
    assert get(node, "/v1/keys").status_code == 429
    assert get(node, "/v1/balances", other_key).status_code == 200
    assert [get(node, probe).status_code for probe in ("/healthz", "/readyz")] == [200, 200]


def test_only_the_address_that_a_trusted_proxy_added_is_believed(new_node):
    node = new_node(rate_limit="1/hour", trusted_proxies="10.0.0.0/8, 127.0.0.1").start()
    chains = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1", "192.0.2.2, 10.1.1.1"]
    assert [get(node, "/v1/keys", forwarded=chain).status_code for chain in chains] == [200, 200, 429, 429]


async def test_two_nodes_share_a_limit_and_keep_their_own_while_redis_is_away(two_nodes, redis):
    nodes = two_nodes(rate_limit="6/hour", demo=True, trusted_proxies="127.0.0.1")
    addresses = (f"2001:db8:{number:x}::1" for number in itertools.count())
    one_limit = [200] * 6 + [429] * 2

    def new_key():
        headers = {"X-Forwarded-For": next(addresses)}
        return httpx.post(f"{nodes[0].url}/v1/players", headers=headers, timeout=60).json()["api_key"]

    def outages():
        return [(len(logged(node, "redis.down")), len(logged(node, "redis.up"))) for node in nodes]

    async def with_redis_up(observe):
        """On a busy machine a node may give Redis up for a moment, and that attempt then shows nothing."""
        for _ in range(10):
            await eventually(lambda: all(downs == ups for downs, ups in outages()), "Redis")
            before, seen = outages(), observe(new_key())
            if outages() == before:
                return seen
        raise TimeoutError("Redis never stayed up")

    def across_a_flush(key):
        earlier = statuses(nodes, key, 8)
        with Redis.from_url(redis.url) as client:
            client.flushall()
            client.script_flush()
        return earlier + statuses(nodes, key, 8)

    assert await with_redis_up(lambda key: statuses(nodes, key, 8)) == one_limit
    with frozen(redis):
        assert statuses(nodes[:1], new_key(), 8) == one_limit
    redis.kill()
    assert statuses(nodes, new_key(), 14) == [200] * 12 + [429] * 2
    redis.start()
    assert await with_redis_up(across_a_flush) == one_limit * 2


async def test_racing_nodes_allow_exactly_the_limit(redis, monkeypatch):
    monkeypatch.setattr("cutcard.base.shared_redis.ANSWER_S", 60)
    async with AsyncExitStack() as stack:
        limiters = []
        for shared in (SharedRedis(redis.url), SharedRedis(redis.url)):
            await stack.enter_async_context(shared.connected())
            limiters.append(RateLimiter(parse("505/hour"), shared, "house"))

        async def allowed(limiter):
            return sum([(await limiter.count("key")).is_allowed for _ in range(200)])

        assert sum(await asyncio.gather(*map(allowed, limiters * 3))) == 505


async def test_a_burst_at_one_node_leaves_the_rest_of_the_limit_to_another(redis, monkeypatch):
    monkeypatch.setattr("cutcard.base.shared_redis.ANSWER_S", 60)
    shared = SharedRedis(redis.url)
    one, other = (RateLimiter(parse("200/hour"), shared, "house") for _ in range(2))

    async def allowed(limiter, count):
        verdicts = await asyncio.gather(*(limiter.count("key") for _ in range(count)))
        return sum(verdict.is_allowed for verdict in verdicts)

    async with shared.connected():
        assert await allowed(one, 110) == 110
        assert await allowed(other, 200) == 90
        assert await allowed(one, 110) == 0


async def test_a_refused_caller_is_allowed_after_the_time_that_it_was_told():
    limiter = RateLimiter(parse("1/second"))
    while (verdict := await limiter.count("key")).is_allowed:
        pass
    await asyncio.sleep(verdict.reset_s)
    assert (await limiter.count("key")).is_allowed


async def test_past_its_bound_the_limiter_forgets_the_oldest_caller(monkeypatch):
    monkeypatch.setattr(rate_limits, "_MOST_WINDOWS", 2)
    limiter = RateLimiter(parse("1/hour"))
    assert [(await limiter.count(caller)).is_allowed for caller in "abacba"] == [1, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("one", "other", "are_one_caller"),
    [
        ("2001:db8::1", "2001:DB8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_addresses_are_grouped_by_subscriber(one, other, are_one_caller):
    assert (address_group(one) == address_group(other)) == are_one_caller
