import pytest

from gamenight.access import control, ratelimit
from gamenight.access.caller import SERVER, Caller, Role, caller_at
from gamenight.access.checks import SEATS, GatewayChecker, ServiceChecker
from gamenight.access.control import AccessControl, rate_limit_key
from gamenight.access.ratelimit import BoundedDict, Quota, Rate, TokenBuckets, check_nesting
from gamenight.core.codes import new_token
from gamenight.errors import Forbidden, Invalid, LimitExceeded
from gamenight.protocol import OPERATIONS, library, lobby
from gamenight.protocol.base import Error, Request
from gamenight.protocol.operation import Who
from gamenight.protocol.table import GetReplay


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


def test_a_token_bucket_allows_its_burst_and_then_its_rate():
    buckets = TokenBuckets(Rate(5, 2))
    assert [buckets.take("a", 10) for _ in range(6)] == [True] * 5 + [False]
    assert buckets.take("b", 10) and buckets.wait_s("a", 10) == pytest.approx(0.5, abs=0.01)
    assert [buckets.take("a", 11) for _ in range(3)] == [True, True, False]
    assert not buckets.take("a", 1e6, 6) and buckets.take("a", 1e6, 5)


def test_memory_is_bounded_and_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setattr(ratelimit, "MAX_KEYS", 10)
    recent = BoundedDict()
    for number in range(1000):
        recent.set(number, 1)
        if number % 5 == 0:
            recent.set("busy", 1)
    assert recent.get("busy") and 10 <= sum(recent.get(number) for number in range(1000)) <= 20


def test_a_quota_frees_what_has_closed():
    closed = set()
    quota = Quota(2, lambda thing: thing not in closed)
    assert [quota.take("a", thing, 0) for thing in "xyzx"] == [True, True, False, True]
    assert quota.take("b", "z", 0)
    closed.add("x")
    assert quota.take("a", "z", 1)


def test_wrong_passwords_lock_out_one_address_for_a_while():
    access = AccessControl("sesame", clock=(clock := Clock()))
    for number in range(control.WRONG_PASSWORDS.burst):
        access.check_password("a", "sesame")
        for _ in range(3):  # a repeat is no new guess
            with pytest.raises(Forbidden, match="not this server's"):
                access.check_password("a", f"guess {number}")
    with pytest.raises(LimitExceeded, match="Try again in 10 s"):
        access.check_password("a", "sesame")
    access.check_password("b", "sesame")
    clock.now += 10
    access.check_password("a", "sesame")


def test_a_password_is_the_same_however_it_is_composed():
    AccessControl("caf\xe9").check_password("a", "cafe\u0301 ")


def test_guesses_sent_all_at_once_are_paid_for_afterwards():
    codes = AccessControl(clock=(clock := Clock())).codes
    codes.succeeded("a", ("TABLE", "token"))
    for number in range(control.WRONG_CODES.burst + 50):
        codes.failed("a", (str(number),))
    clock.now += 49
    with pytest.raises(LimitExceeded):
        codes.is_new("a", ("TABLE", "another token"))
    assert not codes.is_new("a", ("TABLE", "token")) and not codes.is_new("a", ("token",))
    clock.now += 2
    assert codes.is_new("a", ("new",))


def test_connections_are_counted_by_address():
    access = AccessControl()
    for _ in range(control.MAX_CONNECTIONS_OF_ADDRESS):
        access.connect("a")
    with pytest.raises(LimitExceeded, match="from your address"):
        access.connect("a")
    access.connect("b")
    access.disconnect("a")
    access.connect("a")


def test_one_flooding_connection_leaves_its_neighbours_their_share():
    access = AccessControl(clock=Clock())
    access.count_messages("a", 0, control.MESSAGES.burst)
    for _ in range(control.MESSAGES_OF_ADDRESS.burst):
        with pytest.raises(LimitExceeded):
            access.count_messages("a", 0)
    for number in range(1, 10):
        access.count_messages("a", number, control.MESSAGES.burst)
    with pytest.raises(LimitExceeded):
        access.count_messages("a", 10)


def test_an_office_of_200_is_never_refused():
    access = AccessControl("sesame", clock=(clock := Clock()))
    for number in range(200):
        for _ in range(6):
            access.connect("office")
        if number % 5 == 0:
            with pytest.raises(Forbidden):
                access.check_password("office", f"typo {number}")
        access.check_password("office", "sesame")
    for _ in range(600):  # a minute of everyone typing ten keys a second
        clock.now += 0.1
        for number in range(200):
            access.count_messages("office", number)


def test_without_limits_the_password_still_holds():
    access = AccessControl("sesame", limited=False)
    access.count_messages("a", 10, 10**9)
    for number in range(200):
        with pytest.raises(Forbidden):
            access.check_password("a", str(number))


def test_ipv6_counts_by_network():
    assert (
        rate_limit_key("2001:db8::1")
        == rate_limit_key("2001:db8::ffff:2")
        != rate_limit_key("2001:db8:0:1::1")
    )
    assert rate_limit_key("::ffff:192.0.2.7") == "192.0.2.7"


def test_nesting():
    value = 0
    for depth in range(ratelimit.MAX_NESTING):
        value = [1, value] if depth % 2 else {"key": value}
    check_nesting(value)
    with pytest.raises(Invalid, match="32 deep"):
        check_nesting([value])


CLIENT = Caller(Role.CLIENT, "a")


@pytest.mark.parametrize(
    "burst, make",
    [
        (200, lambda: lobby.Chat("Ann", "hi")),
        (200, lambda: lobby.CreateClub(new_token(), "Club")),
        (200, lambda: library.Upload("taboo", "deck", b"")),
        (1600, GetReplay),
        (SEATS.burst, lambda: lobby.Enqueue("id", new_token(), "Ann", "rummy")),
    ],
)
def test_what_costs_everyone_has_a_rate_of_its_own(burst, make):
    checker = GatewayChecker(AccessControl(clock=Clock()))
    for _ in range(burst):
        checker.check(CLIENT, make())
    with pytest.raises(LimitExceeded):
        checker.check(CLIENT, make())
    checker.check(Caller(Role.CLIENT, "b"), make())
    assert checker.check(SERVER, make()) is None


def test_a_gateway_counts_wrong_club_codes():
    checker = GatewayChecker(AccessControl(clock=Clock()))
    for _ in range(control.WRONG_CODES.burst):
        checker.check(CLIENT, lobby.GetClub(new_token())).record_reply(Error("not_found", ""))
    with pytest.raises(LimitExceeded):
        checker.check(CLIENT, lobby.GetTables(club=new_token()))
    checker.check(CLIENT, lobby.GetTables())


@pytest.mark.parametrize(
    "kind",
    [k for k, each in OPERATIONS.items() if each.who is Who.OPERATOR and issubclass(k, Request)],
)
def test_a_service_keeps_the_operators_requests_from_clients(kind):
    request = kind(**dict.fromkeys(kind.__struct_fields__, ""))
    checker = ServiceChecker(AccessControl(limited=False), lambda _: True)
    checker.check(caller_at("service/1"), request)
    with pytest.raises(Forbidden, match="Only the server's operator"):
        checker.check(caller_at("client/1@192.0.2.1"), request)
