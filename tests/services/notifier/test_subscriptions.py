"""These only read text: none of them sends anything."""

import pytest
from engine_bench import KEYS
from hypothesis import given
from hypothesis import strategies as st
from receivers import Device, encode
from yarl import URL

from gamenight.errors import Invalid
from gamenight.protocol.notifications import PushKeys
from gamenight.runtime.cli_options import PUSH_SERVICES
from gamenight.services.common.web_push import clean_keys, public_vapid_key, push_service_of

ALLOWED = ["push.test", "*.many.test", "own.test:8443"]


@pytest.mark.parametrize(
    "host",
    [
        "fcm.googleapis.com",
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "wns2-par02p.notify.windows.com",
    ],
)
def test_the_usual_browsers_services_are_allowed(host):
    assert push_service_of(f"https://{host}/w/a:b-c_d?token=A%2b%3d", PUSH_SERVICES) == host


@pytest.mark.parametrize(
    "service", ["push.test", "push.test:443", "a.b.many.test", "own.test:8443"]
)
def test_a_listed_service_is_allowed(service):
    assert push_service_of(f"https://{service}/x", ALLOWED) == service.removesuffix(":443")


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://push.test/x",
        "https://push.test:8443/x",
        "https://own.test/x",
        "https://push.test.other.test/x",
        "https://notmany.test/x",
        "https://push.test@other.test/x",
        "https://other.test\\@push.test/x",
        "https://other.test/.many.test/x",
        "https://other.test#.many.test/x",
        "https://push.test/x\r\nHost: other.test",
        "https://push.test/x\n",
        "https://push.test/é",
        "https://127.0.0.1/x",
    ],
)
def test_any_other_endpoint_is_refused(endpoint):
    with pytest.raises(Invalid):
        push_service_of(endpoint, ALLOWED)


@given(
    st.lists(st.sampled_from([*"/\\@:#?.%[] 1", "push.test", ".many.test", "other.test", "443"]))
)
def test_the_http_client_finds_the_host_that_was_checked(pieces):
    endpoint = f"https://{''.join(pieces)}/x"
    try:
        service = push_service_of(endpoint, ALLOWED)
    except Invalid:
        return
    url = URL(endpoint, encoded=True)
    assert (url.host, url.port, url.user) == (service, 443, None)


def test_keys_are_checked_and_may_be_padded():
    keys = Device("", None).keys
    assert clean_keys(PushKeys(keys["p256dh"] + "=", keys["auth"] + "==")) == PushKeys(**keys)
    for change, why in [
        ({"auth": ""}, "auth is 16 bytes"),
        ({"auth": "é" * 22}, "auth is 16 bytes"),
        ({"p256dh": keys["auth"]}, "p256dh is 65 bytes"),
        ({"p256dh": encode(b"\4" * 65)}, "not a point"),
    ]:
        with pytest.raises(Invalid, match=why):
            clean_keys(PushKeys(**keys | change))


def test_the_servers_key_never_changes():
    """Browsers' subscriptions are bound to it."""
    assert (
        public_vapid_key(KEYS)
        == "BEdDznFJX977zFyHXo7OG-hfXf2Ac4o2_iipBEdpYa-6gUipfb-WmendaM0zoS9X6_OWR2_fHK51wmJbuYJhUlg"
    )
