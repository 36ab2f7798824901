import json
import logging

import pytest
from engine_bench import KEYS
from receivers import HANG

from gamenight.errors import Invalid
from gamenight.services.common.web_push import public_vapid_key
from gamenight.services.notifier import notifier, push
from gamenight.services.notifier.chat import open_service
from gamenight.services.store import StoreError

DAY_S = 86_400


def club(bench, *members, code="AAAA-AAAA-AAAA"):
    scope = bench.store.clubs.create(KEYS, code, "Office", bench.now)
    for member in members:
        bench.store.clubs.join(scope, member, bench.now)
    return scope


async def test_a_push_is_signed_encrypted_and_sent_once(bench, store_url):
    phone, laptop, other = bench.subscribe("ann"), bench.subscribe("ann"), bench.subscribe("bob")
    bench.store.notifications.round_ready("R-1", "Cup ♣", "The final", ["ann"], "/#/x", bench.now)
    await bench.work()
    await bench.work(DAY_S)
    notice = {"title": "Cup ♣", "body": "The final is ready.", "path": "/#/x", "tag": "round R-1"}
    assert (phone.notices, laptop.notices, other.notices) == ([notice], [notice], [])
    assert phone.claims(public_vapid_key(KEYS)) == {
        "aud": f"https://{bench.services.push_host}",
        "sub": "mailto:op@example.org",
        "exp": 1e9 + DAY_S / 2,
    }
    [(headers, body)] = phone.receiver.requests
    assert (headers["Content-Encoding"], headers["TTL"]) == ("aes128gcm", "86400")
    assert len(headers["Topic"]) == 32 and b"final" not in body and bench.outbox == []


async def test_only_the_device_that_failed_is_tried_again_and_ever_more_slowly(bench, store_url):
    failing, fine = bench.subscribe("ann", *[503] * 12), bench.subscribe("ann")
    bench.tell("ann")
    await bench.work()
    pauses = []
    while bench.outbox:
        pauses.append(bench.outbox[0][0])
        await bench.work(pauses[-1])
    assert pauses == [2, 2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]
    assert len(failing.notices) == len(fine.notices) == 1


@pytest.mark.parametrize(("header", "pause_s"), [("120", 120), ("9" * 5000, 3600), ("soon", 2)])
async def test_retry_after_is_honoured_within_reason(bench, header, pause_s):
    bench.subscribe("ann", 429).receiver.headers = {"Retry-After": header}
    bench.tell("ann")
    await bench.work()
    assert [due_in_s for due_in_s, _ in bench.outbox] == [pause_s]


@pytest.mark.parametrize(("status", "is_kept"), [(404, False), (410, False), (403, True)])
async def test_a_subscription_ends_when_its_service_says_that_it_is_gone(bench, status, is_kept):
    device = bench.subscribe("ann", status)
    bench.tell("ann")
    await bench.work()
    assert bool(bench.store.subscriptions.of_device(device.id)) == is_kept and bench.outbox == []


async def test_a_redirect_is_not_followed(bench, caplog):
    device, elsewhere = bench.subscribe("ann", 307), bench.services.device()
    device.receiver.headers = {"Location": elsewhere.endpoint}
    bench.tell("ann")
    await bench.work()
    assert elsewhere.receiver.requests == [] and bench.outbox == []
    assert "answered a push with 307" in caplog.text and "/push/" not in caplog.text


async def test_a_service_that_is_taken_off_the_list_gets_nothing(bench):
    device = bench.subscribe("ann")
    bench.allowed.clear()
    bench.tell("ann")
    await bench.work()
    assert device.receiver.requests == [] and bench.outbox == []


async def test_receivers_that_hang_delay_no_other(bench, monkeypatch):
    monkeypatch.setattr(notifier, "BATCH", 5)
    url, channel = bench.services.channel(HANG)
    bench.store.notifications.set_chat_service(club(bench), url, bench.now)
    slow = [bench.subscribe("ann", HANG) for _ in range(6)]
    for number in range(6):
        bench.tell("ann", subject=f"cup {number}")
    bench.now += 1
    quick = bench.subscribe("bob")
    bench.tell("bob")
    hanging = [channel, *(device.receiver for device in slow)]
    await bench.work_until(lambda: quick.notices and all(each.requests for each in hanging))
    assert [len(each.requests) for each in hanging] == [1] * 7


async def test_one_service_has_only_so_many_pushes_under_way(bench, monkeypatch):
    monkeypatch.setattr(push, "MAX_PER_SERVICE", 2)
    devices = [bench.subscribe("ann", HANG) for _ in range(5)]
    bench.tell("ann")
    await bench.work_until(lambda: sum(len(each.receiver.requests) for each in devices) == 2)
    await bench.notifier.work()
    assert sorted(due_in_s for due_in_s, _ in bench.outbox) == [0, 0, 2, 2, 2]


async def test_a_push_that_is_never_answered_is_tried_again(bench, monkeypatch):
    monkeypatch.setattr(push, "TIMEOUT_S", 0.05)
    bench.subscribe("ann", HANG)
    bench.tell("ann")
    await bench.work()
    assert [due_in_s for due_in_s, _ in bench.outbox] == [2]


@pytest.mark.parametrize("change", ["withdrawn", "held"])
async def test_a_failure_does_not_bring_back_what_was_stopped_meanwhile(bench, change):
    device = bench.subscribe("ann", HANG)
    bench.tell("ann")
    await bench.work_until(lambda: device.receiver.requests)
    key = f"round cup for {device.id}"
    if change == "held":
        bench.store.outbox.reschedule([key], bench.now + DAY_S)
    else:
        bench.store.outbox.cancel(key)
    device.receiver.release.set()
    await bench.work()
    await bench.work(3600)
    assert len(device.receiver.requests) == 1


async def test_a_store_that_fails_causes_no_repeat(bench, monkeypatch):
    def fail(_):
        raise StoreError("its disk is full")

    device = bench.subscribe("ann")
    bench.tell("ann")
    with monkeypatch.context() as patch:
        patch.setattr(bench.store.outbox, "delivered", fail)
        for _ in range(2):
            with pytest.raises(StoreError):
                await bench.work()
    await bench.work()
    assert len(device.notices) == 1 and bench.outbox == []


async def test_what_is_stale_or_damaged_or_for_nobody_is_dropped(bench):
    stale, gone = bench.subscribe("ann"), bench.subscribe("bob")
    bench.store.notifications.test(stale.id, bench.now)
    bench.tell("bob")
    bench.store.subscriptions.remove(gone.id)
    bench.store.database.execute("INSERT INTO outbox VALUES ('x', 'notifier', '', ?, 0)", b"\xc1")
    await bench.work(3601)
    assert stale.notices == gone.notices == bench.outbox == []


async def test_the_outbox_stays_small_with_no_notifier(bench, store_url):
    bench.subscribe("ann")
    scope = club(bench, "ann")
    for day in range(60):
        bench.now += DAY_S
        for _ in range(3):
            bench.store.notifications.room_opened(scope, "Bob", [], "/", bench.now)
            bench.tell("ann", subject=f"cup {day}")
    assert len(bench.outbox) == 1 + 8


async def test_a_rooms_opening_is_for_absent_members_who_want_it_and_the_chat(bench, store_url):
    scope, (url, channel) = club(bench, "ann", "bob", "cy"), bench.services.channel()
    devices = [bench.subscribe(player) for player in ("ann", "bob", "stranger")]
    devices.append(bench.subscribe("cy", kinds=["turn"]))
    bench.store.notifications.set_chat_service(scope, url, bench.now)
    await bench.work()
    bench.store.notifications.room_opened(scope, "@everyone", ["bob"], "/#/room/CODE", bench.now)
    await bench.work()
    assert [device.titles for device in devices] == [["Office is open"], [], [], []]
    assert devices[0].notices[0]["path"] == "/#/room/CODE"
    greeting, news = map(json.loads, channel.accepted)
    assert (greeting["title"], news["title"]) == ("Office", "Office is open")
    assert news["message"] == "@\u200beveryone is in the club's room. https://games.example.org"


async def test_a_chat_service_is_tried_again_and_its_url_is_never_logged(bench, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "aiohttp")  # the receiver's own log
    caplog.handler.setLevel(logging.DEBUG)
    url, channel = bench.services.channel(500)
    bench.store.notifications.set_chat_service(club(bench), url, bench.now)
    await bench.work()
    await bench.work(2)
    assert (len(channel.requests), len(channel.accepted), bench.outbox) == (2, 1, [])
    assert "did not take the message 'Office'" in caplog.text and "s3cret" not in caplog.text


@pytest.mark.parametrize(
    "url", ["", "s3cret", "nosuch://s3cret", "json://127.0.0.1/s3cret json://127.0.0.1/two"]
)
def test_a_bad_apprise_url_is_refused_and_not_quoted(url, caplog):
    with pytest.raises(Invalid, match="not one Apprise URL") as refusal:
        open_service(url)
    assert "s3cret" not in f"{refusal.value}{caplog.text}"
