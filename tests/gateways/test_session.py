"""Sessions, on a server in this process."""

import asyncio

import pytest
from memory_cluster import until

from gamenight.access import control
from gamenight.core.codes import new_token
from gamenight.errors import Conflict, Displaced, LimitExceeded, NotFound
from gamenight.gateways.common.session import Session, SessionListener
from gamenight.protocol.commands import Move, Rematch
from gamenight.protocol.lobby import GetPeople, GetStandings, GetTables
from gamenight.protocol.table import decoded


class Person(SessionListener):
    def __init__(self, cluster, name, address="192.0.2.1"):
        self.session = Session(cluster.gateway.requester_for(address), self)
        self.queued, self.entered, self.events, self.exits, self.chat = [], [], [], [], []
        if name:
            self.session.set_name(name)

    @property
    def table(self):
        return self.session.feed.latest.table

    def on_queued(self, game, namesake):
        self.queued.append((game.name, namesake))

    def on_table_entered(self, feed):
        self.entered.append(feed.code)

    def on_update(self, update):
        self.events += update.events

    def on_table_exited(self, why):
        self.exits.append(why)

    def on_lobby_chat(self, name, text):
        self.chat.append((name, text))


@pytest.fixture
async def ann(cluster):
    return Person(cluster, "Ann")


@pytest.fixture
async def bob(cluster):
    return Person(cluster, "Bob")


async def sit_together(host, guest):
    await host.session.create("tictactoe", {})
    await guest.session.join(host.table.code)
    await until(lambda: host.table.status == "playing")


async def finish_game(first, second):
    for person, cell in zip([first, second] * 3, [0, 3, 1, 4, 2], strict=False):
        await person.session.send_command(Move({"cell": cell}))
    await until(lambda: first.table.result and second.table.result)


async def people(cluster):
    return {each.name: each.doing for each in (await cluster.operator.call(GetPeople())).people}


async def test_the_lobby_knows_what_each_session_is_doing(cluster, ann, bob):
    cy, dee = Person(cluster, "Cy"), Person(cluster, "Dee")
    await ann.session.create("rummy", {})
    await bob.session.watch(ann.table.code)
    await cy.session.play("symbols")
    expected = {"Ann": "playing", "Bob": "watching", "Cy": "waiting"}
    assert await people(cluster) == expected | {"Dee": "idle"}
    dee.session.close()
    assert await people(cluster) == expected


async def test_chat_goes_to_the_table_or_else_to_the_lobby(cluster, ann, bob):
    await ann.session.create("rummy", {})
    await ann.session.say("at the table")
    await bob.session.say("in the lobby")
    await until(lambda: bob.chat)
    assert bob.chat == [("Bob", "in the lobby")] and ann.chat == []
    assert ann.events[-1]["text"] == "at the table"


async def test_a_game_must_be_left_before_going_elsewhere(ann, bob):
    await sit_together(ann, bob)
    for going in (ann.session.play("rummy"), ann.session.watch(ann.table.code)):
        with pytest.raises(Conflict, match="Leave it first"):
            await going


async def test_a_mistyped_code_costs_no_place_in_the_queue(ann, bob):
    await ann.session.play("tictactoe")
    with pytest.raises(NotFound):
        await ann.session.join("AAAAAAAA")
    await bob.session.play("tictactoe")
    await until(lambda: ann.entered)
    assert ann.entered == bob.entered


async def test_namesakes_are_paired_once_one_takes_another_name(cluster, ann):
    other = Person(cluster, "ann")
    await ann.session.play("tictactoe")
    await other.session.play("tictactoe")
    assert other.queued == [("tictactoe", True)] and not other.entered
    await other.session.rename("Annie")
    await until(lambda: ann.entered)
    assert [player.name for player in ann.table.players] == ["Ann", "Annie"]


async def test_someone_whose_opponent_from_the_queue_leaves_is_queued_again(ann, bob):
    await ann.session.play("tictactoe")
    await bob.session.play("tictactoe")
    await until(lambda: ann.entered)
    await bob.session.leave()
    await until(lambda: len(ann.queued) == 2)
    assert ann.session.feed is None and ann.session.queued_for.name == "tictactoe"


@pytest.mark.parametrize("passes", range(0, 40, 4))
async def test_leaving_as_the_queue_matches_you_counts_for_nobody(cluster, ann, bob, passes):
    await ann.session.play("tictactoe")
    matching = asyncio.create_task(bob.session.play("tictactoe"))
    for _ in range(passes):  # to leave at each stage, from the queue to the seat
        await asyncio.sleep(0)
    await ann.session.leave()
    await matching
    await until(lambda: bob.queued and bob.session.queued_for)
    assert not (await cluster.operator.call(GetStandings())).rows


async def test_a_rejoin_code_moves_the_seat_and_its_name(cluster, ann, bob):
    await sit_together(ann, bob)
    phone = Person(cluster, None)
    await phone.session.rejoin(ann.session.seat.token)
    await until(lambda: ann.exits)
    assert phone.session.name == "Ann" and isinstance(ann.exits[0], Displaced)
    assert ann.session.feed is None


async def test_players_and_spectators_follow_a_rematch_even_from_a_locked_out_address(
    cluster, ann, bob
):
    fan = Person(cluster, "Fan")
    await sit_together(ann, bob)
    await fan.session.watch(ann.table.code)
    await finish_game(ann, bob)
    guesser = Person(cluster, "Guesser")
    with pytest.raises(LimitExceeded):
        for _ in range(2 * control.WRONG_CODES.burst):
            with pytest.raises(NotFound):
                await guesser.session.rejoin(new_token())
    for person in (ann, bob):
        await person.session.send_command(Rematch())
    await until(lambda: all(len(person.entered) == 2 for person in (ann, bob, fan)))
    assert ann.entered == bob.entered == fan.entered
    with pytest.raises(NotFound):  # another address has its own guesses
        await Person(cluster, "Cy", "192.0.2.2").session.rejoin(new_token())


async def test_a_club_has_its_own_tables(ann, bob):
    code = await ann.session.requester.create_club("Family")
    await ann.session.enter_club(code.lower())
    await ann.session.create("rummy", {})
    assert ann.session.club == ("Family", code)
    assert (await bob.session.requester.call(GetTables())).tables == []
    await bob.session.enter_club(code)
    assert (await bob.session.requester.call(GetTables())).tables == [ann.table]


async def test_a_house_bot_answers(ann):
    await ann.session.create("tictactoe", {}, bots=["random"])
    await ann.session.send_command(Move({"cell": 4}))
    await until(lambda: "O" in decoded(ann.session.feed.latest.view)["cells"])
    assert ann.session.feed.latest.my_turn


@pytest.mark.parametrize("lost", ["broker", "engine", "lobby"])
async def test_a_session_outlasts_any_service_and_hears_each_event_once(cluster, ann, bob, lost):
    await sit_together(ann, bob)
    await ann.session.say("before")
    if lost == "broker":
        cluster.broker.restart()
    else:
        await cluster.stop(lost)
        cluster.start(lost)
    await ann.session.say("after")
    await finish_game(ann, bob)
    assert [event["text"] for event in bob.events if "text" in event] == ["before", "after"]
    assert bob.exits == [] and await people(cluster) == {"Ann": "playing", "Bob": "playing"}
