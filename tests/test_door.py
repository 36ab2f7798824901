import pytest

from gamenight.access import control, ratelimit
from gamenight.access.checks import on_behalf_of, vet_guest
from gamenight.access.control import AccessControl, Guest, rate_limit_key
from gamenight.access.ratelimit import BoundedDict, Quota, Rate, TokenBuckets, check_nesting
from gamenight.core.codes import new_token
from gamenight.errors import Forbidden, Invalid, LimitExceeded
from gamenight.protocol import lobby
from gamenight.protocol.base import Error
from gamenight.protocol.table import Replay


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


def test_a_meter_allows_its_burst_and_then_its_rate():
    meter = TokenBuckets(Rate(5, 2))
    assert [meter.take("a", 10) for _ in range(6)] == [True] * 5 + [False]
    assert meter.take("b", 10) and meter.wait_s("a", 10) == pytest.approx(0.5, abs=0.01)
    assert [meter.take("a", 11) for _ in range(3)] == [True, True, False]
    assert not meter.take("a", 1e6, 6) and meter.take("a", 1e6, 5)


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
    gate = AccessControl("sesame", clock=(clock := Clock()))
    for number in range(control.WRONG_PASSWORDS.burst):
        gate.check_password("a", "sesame")
        for _ in range(3):  # a repeat is no new guess
            with pytest.raises(Forbidden, match="not this server's"):
                gate.check_password("a", f"guess {number}")
    with pytest.raises(LimitExceeded, match="Try again in 10 s"):
        gate.check_password("a", "sesame")
    gate.check_password("b", "sesame")
    clock.now += 10
    gate.check_password("a", "sesame")


def test_a_password_is_the_same_however_it_is_composed():
    AccessControl("caf\xe9").check_password("a", "cafe\u0301 ")


def test_guesses_sent_all_at_once_are_paid_for_afterwards():
    codes = AccessControl(clock=(clock := Clock())).codes
    codes.hit("a", ("TABLE", "token"))
    for number in range(control.WRONG_CODES.burst + 50):
        codes.miss("a", (str(number),))
    clock.now += 49
    with pytest.raises(LimitExceeded):
        codes.is_new("a", ("TABLE", "another token"))
    assert not codes.is_new("a", ("TABLE", "token")) and not codes.is_new("a", ("token",))
    clock.now += 2
    assert codes.is_new("a", ("new",))


def test_connections_are_counted_by_address():
    gate = AccessControl()
    for _ in range(control.MAX_CONNECTIONS_OF_ADDRESS):
        gate.connect("a")
    with pytest.raises(LimitExceeded, match="from your address"):
        gate.connect("a")
    gate.connect("b")
    gate.disconnect("a")
    gate.connect("a")


def test_one_flooding_connection_leaves_its_neighbours_their_share():
    gate = AccessControl(clock=Clock())
    flooder = Guest(gate, "a")
    flooder.count(control.MESSAGES.burst)
    for _ in range(control.MESSAGES_OF_ADDRESS.burst):
        with pytest.raises(LimitExceeded):
            flooder.count()
    for _ in range(9):
        Guest(gate, "a").count(control.MESSAGES.burst)
    with pytest.raises(LimitExceeded):
        Guest(gate, "a").count()


def test_an_office_of_200_is_never_refused():
    gate = AccessControl("sesame", clock=(clock := Clock()))
    guests = [Guest(gate, "office") for _ in range(200)]
    for number in range(200):
        for _ in range(6):
            gate.connect("office")
        if number % 5 == 0:
            with pytest.raises(Forbidden):
                gate.check_password("office", f"typo {number}")
        gate.check_password("office", "sesame")
    for _ in range(600):  # a minute of everyone typing ten keys a second
        clock.now += 0.1
        for guest in guests:
            guest.count()


def test_without_limits_the_password_still_holds():
    gate = AccessControl("sesame", limited=False)
    Guest(gate, "a").count(10**9)
    for number in range(200):
        with pytest.raises(Forbidden):
            gate.check_password("a", str(number))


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


@pytest.mark.parametrize(
    "rate, make",
    [
        (control.LOBBY_CHAT, lambda: lobby.Chat("Ann", "hi")),
        (control.NEW_CLUBS, lambda: lobby.CreateClub(new_token(), "Club")),
        (control.UPLOADS, lambda: lobby.Upload("taboo", "deck", b"")),
        (control.REPLAYS, Replay),
        (control.SEATS, lambda: lobby.Enqueue("id", new_token(), "Ann", "rummy")),
    ],
)
def test_what_costs_everyone_has_a_rate_of_its_own(rate, make):
    gate = AccessControl(clock=Clock())
    with on_behalf_of(Guest(gate, "a")):
        for _ in range(rate.burst):
            vet_guest("lobby", make())
        with pytest.raises(LimitExceeded):
            vet_guest("lobby", make())
    assert vet_guest("lobby", make()) is None


def test_a_gateway_counts_wrong_club_codes():
    with on_behalf_of(Guest(AccessControl(clock=Clock()), "a")):
        for _ in range(control.WRONG_CODES.burst):
            vet_guest("lobby", lobby.GetClub(new_token())).settle(Error("not_found", ""))
        with pytest.raises(LimitExceeded):
            vet_guest("lobby", lobby.GetTables(club=new_token()))
        vet_guest("lobby", lobby.GetTables())
