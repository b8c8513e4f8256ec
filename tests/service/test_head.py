"""Load balancers and uptime checks ask with HEAD."""


async def test_probes_and_pages_answer_head_as_they_answer_get(api):
    for path in ("/healthz", "/readyz", "/", "/verify", "/docs", "/openapi.json", "/static/base.css"):
        head, get = await api.http.head(path), await api.http.get(path)
        assert (head.status_code, head.content) == (200, b""), path
        assert head.headers["content-length"] == str(len(get.content)), path


async def test_head_of_readyz_fails_when_the_node_is_not_ready(api, house):
    async with house.store.transaction() as transaction:
        transaction.write("INSERT INTO migrations (version) VALUES (9999)")
    assert (await api.http.head("/readyz")).status_code == 503
    async with house.store.transaction() as transaction:
        transaction.write("DELETE FROM migrations WHERE version = 9999")
