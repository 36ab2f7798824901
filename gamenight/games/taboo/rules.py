"""Taboo's `Game` class. The state machine is in `phases`, and the moves are in `actions`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from gamenight import Content, Dice, Game, GameStorage, IllegalMove, ReadOptions, Result
from gamenight.formats.deck_option import check_decks

from . import actions, phases, teams
from . import messages as m
from .dealing import count_cards
from .decks import Card, built_in_decks, read_deck, write_deck
from .matching import find_taboo_word
from .state import MIN_TEAM, Settlement, State, Table, other_team
from .text import TabooText


class Taboo(Game[m.Options, State, m.Action, m.View, m.Event]):
    name = "taboo"
    title = "Taboo"
    summary = "get your team to say the word"
    menu_icon = "🤐"
    rules = (
        "Two teams take turns against the clock. The cluegiver sees a card and gets their team "
        "to say its word, without using the word, a part of it or the forbidden words. An "
        "observer from the other team sees the card too, and can buzz it void. A guessed card "
        "scores 1; skipping costs only time. The highest score after the last round wins.\n\n"
        "In voice mode you talk, in a room or on a call. The cluegiver marks each guessed card, "
        "and at time-up the observer confirms the count.\n\n"
        "In typed mode you type clues and guesses, and the server buzzes and scores."
    )

    # 2: a team that has all left forfeits. 3: a team of one pauses the game, those who have not
    # given clues go first, and words match across slashes and 'n'.
    version = 3
    min_seats = 4
    max_seats = 20
    out_of_turn = True
    plays_on = True
    opens_early = True
    drop_in = True
    turn_clock = False  # every phase has a limit of its own
    table_defaults = {"rejoin": "name", "grace": 0}
    queue_defaults = {}
    text = TabooText()
    content_kind = "deck"
    free_bots = False  # the listed moves are only the buttons
    reveals = (m.TimeUp,)

    def setup(self, table: Table) -> State:
        state = State(table.options, table.version)
        teams.update_roster(state, table)
        count_cards(state, table)
        return state

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        teams.update_roster(state, table)
        if state.phase == "waiting":
            # Since the last count, other tables may have dealt and decks may have been added.
            count_cards(state, table)
        phases.roster_changed(state, table)

    def start(self, state: State, table: Table) -> None:
        teams.mend_carried_teams(state, table)
        for team in m.TEAMS:
            if len(state.roster.members(team)) < MIN_TEAM:
                raise IllegalMove(f"Team {team} needs two players: the host can move one to it.")
        count_cards(state, table)
        phases.next_turn(state, table)

    def apply(self, state: State, seat: int, action: m.Action, table: Table) -> None:
        actions.apply(state, seat, action, table)

    def deadline(self, state: State) -> float | None:
        return state.due

    def expire(self, state: State, table: Table) -> None:
        phases.DEADLINE_HANDLERS[state.phase](state, table)

    def check_chat(self, state: State, seat: int, text: str) -> None:
        # Nobody else's chat is checked: a refusal would tell them what is on the card.
        turn, literally = state.turn, state.matches_literally
        if turn.card and seat in turn.holders and find_taboo_word(text, turn.card, literally):
            raise IllegalMove("That has a word from the card in it, so it was not sent.")

    def view(self, state: State, seat: int | None) -> m.View:
        return m.View(
            phase=state.phase,
            options=state.options,
            teams={team: _team_view(state, team) for team in m.TEAMS},
            turn=None if state.phase in ("waiting", "over") else _turn_view(state, seat),
            decks=list(state.decks.digests),
            cards=state.decks.cards,
            unseen=state.decks.unseen,
            stall=state.stall,
            last=state.last,
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        turn, word = state.turn, f"decoy{dice.below(10**6)}"
        if turn.card and seat not in turn.holders:
            turn.card = Card(word, [f"un{word}"])
            turn.set_aside = turn.set_aside and turn.card
            if last := turn.settlement:
                turn.settlement = Settlement(last.number, turn.card, last.by)
        if state.phase != "review":
            turn.played = [m.Played(word, card.outcome) for card in turn.played]

    def waiting_on(self, state: State) -> list[int]:
        turn, roster = state.turn, state.roster
        match state.phase:
            case "clueing" if state.options.mode == "typed":
                return roster.online(turn.team)
            case "ready" | "clueing":
                return [seat for seat in turn.holders if seat == turn.cluegiver]
            case "review":
                return [seat for seat in turn.holders if seat == turn.observer]
            case "held":
                return [seat for seat in turn.holders if not roster.is_online(seat)]
            case "stalled":
                short = roster.absent_teams() or [turn.team]
                members = [seat for team in short for seat in roster.members(team)]
                return [seat for seat in members if not roster.is_online(seat)]
        return []

    def moves(self, state: State, seat: int) -> list[m.Action]:
        turn, card = state.turn, state.dealt
        match state.phase:
            case "ready" if seat == turn.cluegiver:
                return [m.Begin(turn.number)]
            case "clueing" if seat == turn.cluegiver:
                return (
                    [m.Got(card), m.Skip(card)] if state.options.mode == "voice" else [m.Skip(card)]
                )
            case "clueing" if seat == turn.observer:
                return [m.Buzz(card)]
            case "review" if seat == turn.observer:
                return [m.Confirm(turn.number)]
        return []

    def result(self, state: State) -> Result | None:
        if state.phase != "over":
            return None
        sides, early = state.roster.teams, state.abandoned_by is not None
        scores = [state.scores[team] for team in sides]
        if state.is_undecided:
            return Result([], scores, f"team {state.abandoned_by} was short of players", True)
        if loser := state.forfeited_by:
            stayed = state.roster.members(other_team(loser))
            return Result(stayed, scores, f"team {loser} left", forfeit=True)
        best = max(m.TEAMS, key=state.scores.__getitem__)
        high, low = state.scores[best], state.scores[other_team(best)]
        if high == low:
            winners, reason = [], f"{high} all"
        else:
            # No winners would read as a draw, so a team that has all left is named anyway.
            winners = state.roster.members(best) or [s for s, t in enumerate(sides) if t == best]
            reason = f"{high} to {low} for team {best}"
        if early:
            reason += f", as it stood when team {state.abandoned_by} went away"
        return Result(winners, scores, reason, forfeit=early)

    def teams(self, state: State) -> list[str]:
        return list(state.roster.teams)

    def carry_over(self, state: State) -> Sequence[object]:
        return teams.places(state)

    def check_options(self, options: m.Options, shelf: GameStorage) -> None:
        check_decks(options.deck, shelf.catalog())

    def read_content(self, data: bytes) -> Content:
        return read_deck(data)

    def read_content_with(self, data: bytes, options: ReadOptions) -> Content:
        return read_deck(data, options)

    def write_content(self, value: Any) -> tuple[str, bytes]:
        return write_deck(msgspec.convert(value, list[Card]))

    def built_in_content(self) -> Mapping[str, Content]:
        return built_in_decks()


def _team_view(state: State, team: m.Team) -> m.TeamView:
    seats = state.roster.members(team)
    offline = [seat for seat in seats if not state.roster.is_online(seat)]
    return m.TeamView(seats, offline, state.scores[team])


def _turn_view(state: State, seat: int | None) -> m.TurnView:
    turn, last, undo = state.turn, state.turn.settlement, None
    if last and seat is not None and seat == last.by:
        undo = m.Undoable(last.number, last.card.word, turn.played[-1].outcome)
    return m.TurnView(
        number=turn.number,
        round=turn.round,
        team=turn.team,
        cluegiver=turn.cluegiver,
        observer=turn.observer,
        tally=turn.tally,
        reserve_s=float(turn.reserve_s),
        card_number=state.dealt,
        card=turn.card if seat in turn.holders else None,
        played=list(turn.played) if state.phase == "review" else [],
        undo=undo,
    )
