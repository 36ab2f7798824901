import asyncio
import re

from harness import REJOIN_CODE, Server, invoke

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"]
WORD = r"zq\d+w"


async def six_players(server):
    players = {}
    for name in NAMES:
        players[name] = await server.telnet(name)
        await players[name].expect("Waiting for players")
    return players


def words(player):
    return set(re.findall(WORD, player.text.lower()))


async def caught_up(server, players):
    server.console("say roll call", "Said")
    for player in players.values():
        await player.expect("Server: roll call")


async def test_six_play_taboo_and_a_game_after_a_restart_repeats_no_card(tmp_path):
    deck = tmp_path / "Our Cards.csv"
    deck.write_text("".join(f"zq{n}w,alpha,beta,gamma\n" for n in range(8)))
    with Server(tmp_path / "data", "--game=taboo", f"--deck={deck}", "--set=rounds=1") as server:
        players = await six_players(server)
        server.console("start", "Started")
        await players["Ann"].expect("Your turn")
        await players["Ann"].ask("start", f"(?i){WORD}")
        await players["Ann"].ask("", f"(?i){WORD}")

        first_line = players.pop("Ann")
        first_line.close()
        await players["Cy"].expect("Ann is offline")
        ann = players["Ann"] = await server.telnet("ann")
        await players["Cy"].expect("Ann is back, by name")
        await ann.expect("Your turn")
        if not words(ann):
            await ann.ask("start", f"(?i){WORD}")
        await caught_up(server, players)

        seen = words(first_line) | words(ann)
        in_hand = words(ann) - words(first_line)
        knowing = [name for name, player in players.items() if in_hand & words(player)]
        assert len(seen) == 3 and len(knowing) == 2
        assert set(knowing) - {"Ann"} <= {"Bob", "Dee", "Fay"}  # the other team

        server.console("end", "Ended")
        await ann.expect("operator ended the game[\\s\\S]*Waiting for players")
        server.stop()
        server.start()
        players = await six_players(server)
        server.console("start", "Started")
        turns = {asyncio.create_task(each.expect("Your turn")): each for each in players.values()}
        (turn,), others = await asyncio.wait(turns, return_when=asyncio.FIRST_COMPLETED)
        for task in others:
            task.cancel()
        giver = turns[turn]
        await giver.ask("start", f"(?i){WORD}")
        for _ in range(4):
            await giver.ask("skip", f"(?i)(?!{'|'.join(words(giver))}){WORD}")
        assert len(words(giver)) == 5 and not words(giver) & seen


async def test_the_console(server):
    ann, bob = await server.telnet("Ann"), await server.telnet("Bob")
    code = (await ann.ask("create rummy private", r"join (\w{8})"))[1]
    await bob.ask(f"join {code}", "Waiting for players")
    assert "Ann, Bob [unlisted]" in server.console("tables", code)
    assert "playing rummy" in server.console("who", "Bob")
    server.console("tabels", "Usage: tables")
    server.console("code Nobody", "No table has a Nobody")
    token = re.search(REJOIN_CODE, server.console("code bob", "The new rejoin code"))[0]
    await bob.expect("taken over")
    await bob.ask(f"rejoin {token}", f"table {code}")
    server.console("mute", "Usage: mute [CODE] NAME")
    server.console("mute Bob", f"Muted Bob at {code}")
    await bob.ask("say hello?", "You are muted")
    server.console(f"unmute {code} Bob", "Unmuted Bob")
    await bob.expect("You can chat again")
    server.console("pause", "No table fits")
    server.console(f"kick {code} Bob", "Removed Bob")
    await bob.expect("no longer have a seat")
    server.console("start", "Rummy 500 takes 2 players")
    server.console(f"end {code}", "Ended")


async def test_an_added_level_is_played_with_a_hint_and_outlives_its_replacement(server, tmp_path):
    level = tmp_path / "mine.in"
    level.write_text("3\n5\n#####\n#0.O#\n#####\n")
    assert "Added the level mine" in invoke("level", "add", level, "--data", server.data).stdout
    assert "mine" in invoke("level", "list", "--data", server.data).stdout
    ann = await server.telnet("Ann")
    await ann.ask("play eggdrop level=nowhere", "nowhere")
    await ann.ask("play eggdrop level=mine", r"#0\.O#")

    level.write_text("3\n5\n#####\n#0.P#\n#####\n")
    assert invoke("level", "add", level, "--data", server.data).returncode == 0
    await ann.ask("udno", "Did you mean 'undo'")
    await ann.ask("hint", "(?i)hint.*right")
    await ann.ask("r", r"#\.0O#[\s\S]*#\.\.@#[\s\S]*15[\s\S]*Play again")
    await ann.ask("y", r"#0\.P#")
