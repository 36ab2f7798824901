"""Whole games, driven as the server drives them, with everything sent through JSON."""

import pickle

import msgspec
import pytest
from wcwidth import wcswidth

from gamenight import IllegalMove, Invalid, InvalidMove, Lookup, Player, Scene
from gamenight.games.eggdrop import Done, Eggdrop, Hint, Pick, Restart, Tilt, Undo
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.messages import (
    HintDropped,
    Hinted,
    NewRecord,
    NoSuchLevel,
    Options,
    Record,
    TimeUp,
)
from gamenight.games.eggdrop.render import MAX_FRAMES, draw_tray
from gamenight.rules.match import Match
from gamenight.rules.memory_storage import MemoryStorage
from gamenight.rules.registry import find_game

GAME = Eggdrop()
TEXT = GAME.text
NAMES = ["Ann", "Bob", "Cy"]


def round_trip(value, kind):
    data = msgspec.json.encode(value)
    assert len(data) < 100_000
    return msgspec.json.decode(data, type=kind)


def new_storage(**levels):
    built_in = {name: content.value for name, content in GAME.built_in_content().items()}
    return MemoryStorage(**built_in | levels)


class Table:
    def __init__(self, level="hot-pan", seats=1, storage=None):
        self.storage = storage or new_storage()
        self.players = [Player(name) for name in NAMES[:seats]]
        self.match = Match(GAME, Options(level), b"seed", self.players)
        self.match.table.host = 0
        self.heard = {seat: [] for seat in [*range(seats), None]}
        self.publish(self.match.start())

    def publish(self, emitted):
        for seat, heard in self.heard.items():
            scene, view = self.scene(seat), self.view(seat)
            assert (TEXT.draw(view, scene) + TEXT.prompt(view, scene)).isascii()
            for event, audience in emitted:
                if audience is None or seat in audience:
                    heard.append(round_trip(event, GAME.event_type))
                    assert TEXT.tell(heard[-1], scene).isascii()
        for number, effect in list(self.match.effects.items()):
            if isinstance(effect, Lookup):
                self.publish(self.match.deliver(number, effect.run(self.storage)))

    def scene(self, seat=0, **screen):
        moves = () if seat is None else self.match.moves(seat)
        return Scene(names=NAMES, seat=seat, moves=moves, **screen)

    def view(self, seat=0):
        return round_trip(self.match.view(seat), GAME.view_type)

    def act(self, action, seat=0):
        self.publish(self.match.act(seat, round_trip(action, GAME.action_type)))

    def compute(self, number=None):
        number = min(self.match.effects) if number is None else number
        answer = pickle.loads(pickle.dumps(self.match.effects[number])).run()
        self.publish(self.match.deliver(number, answer))

    def expire(self):
        self.match.table.now = self.match.deadline()
        self.publish(self.match.expire())

    def change(self, seat, **presence):
        self.players[seat] = Player(NAMES[seat], **presence)
        self.publish(self.match.seat_changed(seat))

    def outcome(self):
        result = self.match.result()
        return result and (result.winners, result.scores)


def test_it_is_installed():
    assert isinstance(find_game("eggdrop"), Eggdrop)


def test_only_a_higher_score_takes_the_record():
    storage = new_storage()
    tables = [Table(storage=storage) for _ in range(4)]
    for table, moves, score, is_new in zip(
        tables, ["lbr", "br", "br", "llbr"], [12, 13, 13, 11], [1, 1, 0, 0], strict=True
    ):
        table.act(Tilt(moves))
        assert table.outcome() == ([0], [score])
        assert (NewRecord(0, score) in table.heard[None]) == is_new
    assert Table("", storage=storage).view().levels[2].record == Record(13, "Ann")


def test_the_picker():
    table = Table("")
    assert max(map(len, TEXT.draw(table.view(), table.scene()).splitlines())) <= 80
    with pytest.raises(IllegalMove, match="Pick a level"):
        table.act(Tilt("l"))
    with pytest.raises(InvalidMove):
        TEXT.parse("99", table.view(), table.scene())
    table.act(Pick("nowhere"))
    assert table.heard[0] == [NoSuchLevel("nowhere")]
    for line in ("2", "Corner"):
        assert TEXT.parse(line, table.view(), table.scene()) == Pick("corner")
    table.act(Pick("corner"))
    assert table.view().level.name == "corner"
    table.act(Tilt("f"))
    with pytest.raises(IllegalMove, match="picked already"):
        table.act(Pick("twins"))


def test_an_absent_or_idle_host_does_not_block_a_race():
    table = Table("", seats=3)
    with pytest.raises(IllegalMove):
        table.act(Pick("corner"), seat=1)
    table.change(0, online=False)
    assert table.match.waiting_on() == [1]
    table.expire()
    assert table.view().level.name == "first-roll"


def test_options_name_a_level_of_the_catalog():
    for level in ("", "3", "HOT-PAN"):
        GAME.check_options(Options(level), new_storage())
    with pytest.raises(Invalid, match="Did you mean hot-pan"):
        GAME.check_options(Options("hotpan"), new_storage())


def test_the_last_move_can_be_undone_for_a_while():
    table = Table()
    start = table.view()
    table.act(Tilt("r"))
    assert table.view(None).board.score == -5 and table.outcome() is None
    with pytest.raises(IllegalMove, match="No eggs are left"):
        table.act(Tilt("l"))
    table.act(Undo())
    assert table.view() == start and table.match.deadline() is None
    table.act(Tilt("bf"))
    table.act(Restart())
    assert table.view() == start
    table.act(Tilt("r"))
    table.expire()
    assert table.outcome() == ([], [-5]) and not table.storage.memory


@pytest.mark.parametrize("action", [Undo(), Restart(), Done(), Tilt("lx"), Tilt("l\nr")])
def test_a_refusal_changes_nothing(action):
    table = Table()
    start = table.view()
    with pytest.raises(IllegalMove):
        table.act(action)
    assert table.view() == start


@pytest.mark.parametrize("level", ["twins", "heart", "grand-souffle"])
def test_hints_lead_to_par(level):
    table = Table(level)
    par = table.view().level.par
    while not table.outcome():
        table.act(Hint())
        table.compute()
        hint = table.heard[0][-1]
        assert (hint.score, hint.proved) == (par, True)
        table.act(Tilt(hint.move))
    assert table.outcome() == ([0], [par])


def test_one_hint_at_a_time_and_never_a_stale_one():
    table = Table()
    table.act(Hint())
    with pytest.raises(IllegalMove, match="on its way"):
        table.act(Hint())
    table.act(Tilt("lll"))
    table.compute()
    assert table.heard[0][-1] == HintDropped(0)
    table.act(Hint())
    table.compute()
    assert table.heard[0][-1] == Hinted(0, None, 0, True)


def test_a_hint_that_never_comes_can_be_asked_for_again():
    table = Table()
    table.act(Hint())
    table.match.table.now += 61
    table.act(Hint())
    table.compute()
    table.compute()
    assert sum(isinstance(event, Hinted) for event in table.heard[0]) == 1


def test_a_race_hides_moves_until_all_have_finished():
    def seen_by_others(moves):
        table = Table(seats=2)
        table.act(Tilt(moves), seat=0)
        return [(table.view(seat), table.heard[seat]) for seat in (1, None)]

    assert seen_by_others("b") == seen_by_others("lbf")
    assert seen_by_others("br") == seen_by_others("r")

    table = Table(seats=2)
    for action in (Undo(), Restart(), Hint()):
        with pytest.raises(IllegalMove, match="A race has no"):
            table.act(action)
    table.act(Tilt("lbr"), seat=0)
    table.act(Tilt("brlll"), seat=1)
    assert table.outcome() == ([1], [12, 13])
    assert [racer.moves for racer in table.view(None).racers] == ["lbr", "br"]


def test_time_ends_a_race():
    table = Table("twins", seats=2)
    table.act(Tilt("r"), seat=1)
    assert table.match.deadline() == 300
    table.expire()
    assert TimeUp() in table.heard[None] and table.outcome() == ([1], [0, 14])


def test_equal_scores_are_a_draw():
    table = Table(seats=2)
    for seat in (0, 1):
        table.act(Tilt("br"), seat)
    assert table.outcome() == ([], [13, 13])


def test_leaving_counts_against_those_who_have_not_finished():
    table = Table("twins", seats=3)
    table.act(Tilt("r"), seat=0)
    table.change(0, left=True)
    table.act(Tilt("lr"), seat=1)
    table.act(Done(), seat=1)
    table.change(1, left=True)
    assert table.match.waiting_on() == [2]
    table.expire()
    assert table.outcome() == ([1], [14, 13, 0])


@pytest.mark.parametrize("level", ["", "twins"])
def test_the_game_ends_when_its_only_player_leaves(level):
    table = Table(level)
    table.change(0, left=True)
    assert table.outcome() == ([], [0])


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("LrFb", Tilt("lrfb")),
        ("u, d x!", Tilt("fb")),
        ("left", Tilt("l")),
        ("Right down lr", Tilt("rblr")),
        ("\x1b[D\x1b[A", Tilt("lf")),
        ("l" * 500, Tilt("l" * 100)),
        ("UNDO", Undo()),
        ("done", Done()),
        ("udno", "Did you mean undo"),
        ("l rihgt", "Did you mean right"),
        ("undo 3", "on a line of its own"),
        ("", "Tilt with"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_typed(line, meaning):
    table = Table()
    if isinstance(meaning, str):
        with pytest.raises(InvalidMove, match=meaning):
            TEXT.parse(line, table.view(), table.scene())
    else:
        assert TEXT.parse(line, table.view(), table.scene()) == meaning


def test_frames_show_the_roll():
    table = Table("first-roll")
    table.act(Tilt("r"))
    frames = TEXT.frames(table.heard[None][-2], table.scene())
    rows = [frame.splitlines()[1] for frame in frames]
    assert rows == ["#0...O#", "#.0..O#", "#..0.O#", "#...0O#", "#....@#"]


def test_emoji_columns_line_up():
    rows = ("#.0O@P#", "  # . #")
    assert set(map(wcswidth, draw_tray(rows, Scene(unicode=True)).splitlines())) == {14}


@pytest.mark.parametrize("side", [50, 200])
def test_a_large_level_stays_small_on_the_wire_and_fits_the_screen(side):
    table = Table("vast", storage=new_storage(vast=Level(("0" + "." * (side - 1),) * side, None)))
    table.act(Tilt("rl" * 50))
    scene = table.scene(unicode=True)
    assert len(TEXT.frames(table.heard[0][-1], scene)) <= MAX_FRAMES
    assert max(map(wcswidth, TEXT.draw(table.view(), scene).splitlines())) <= 80
