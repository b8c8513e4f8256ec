"""The guard's verdicts. Nothing here opens a connection."""

from ipaddress import ip_network

import pytest

from cutcard.base.errors import RefusedError, SetupError
from cutcard.base.settings import read_settings
from cutcard.events.webhooks.addresses import check_url, is_allowed
from cutcard.events.webhooks.settings import HookSettings

PRIVATE = """
127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1 fe80::1%lo fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1
64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_private_address_is_refused_in_every_form(address):
    assert not is_allowed(address, [])


@pytest.mark.parametrize("address", ["11.1.2.3", "::ffff:11.1.2.3", "64:ff9b::11.1.2.3", "2a00::1"])
def test_a_public_address_is_allowed(address):
    assert is_allowed(address, [])


def test_a_configured_network_allows_itself_and_no_other():
    networks = read_settings(
        HookSettings, webhook_private_networks="10.2.0.0/16, ::1"
    ).webhook_private_networks
    assert networks == (ip_network("10.2.0.0/16"), ip_network("::1"))
    verdicts = [is_allowed(text, networks) for text in ("10.2.3.4", "::ffff:10.2.3.4", "::1", "10.3.0.1")]
    assert verdicts == [True, True, True, False]
    with pytest.raises(SetupError, match="CUTCARD_WEBHOOK_PRIVATE_NETWORKS"):
        read_settings(HookSettings, webhook_private_networks="true")


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.1", "0x7f.1", "2130706433", "[::ffff:7f00:1]", "LOCALHOST.", "a.localhost"]
)
def test_a_url_that_spells_a_private_address_is_refused_at_once(host):
    with pytest.raises(RefusedError, match="private"):
        check_url(f"http://{host}/", [])


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "a.example",
            "ftp://a.example",
            "http://",
            "http://[",
            "http://a.example:0",
            "http://a..example",
        ),
        *(
            "http://a.example:99999",
            "http://u:p@a.example",
            "http://a.example/\r\nX: y",
            "http://a.example/\ud800",
        ),
    ],
    ids=ascii,
)
def test_what_is_not_a_plain_http_url_is_refused(url):
    with pytest.raises(RefusedError, match="url: "):
        check_url(url, [])


def test_a_pasted_url_is_tidied():
    assert check_url(" HTTPS://Bücher.example/é?a=1#top\n", []) == "https://xn--bcher-kva.example/%C3%A9?a=1"
