"""Schemathesis, on the OpenAPI document of a server that the test starts on loopback."""

import asyncio
import json
import os

import pytest
from harness import Server

from gamenight import connect

SCHEMATHESIS = os.environ.get("SCHEMATHESIS")  # `make fuzz` installs it
# Not `negative_data_rejection`: the API takes 0 for false and "2" for 2, as it always has.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_schema_conformance"
NEVER_ENDING = "/events$|^/api/queue$"
# Each of these takes away what other requests need, so they get a run of their own.
ENDINGS = "/(leave|delete|away|remove|replace_code|host|invitation|cancel)$"
PARTS = {
    "rooms": f"^/api/rooms(?!.*{ENDINGS})",
    "seats": f"^/api/(seat|tables)(?!.*{ENDINGS})",
    "others": f"^/api/(?!rooms|seat|tables)(?!.*{ENDINGS})",
    "endings": ENDINGS,
}


@pytest.mark.skipif(not SCHEMATHESIS, reason="it takes `make fuzz`")
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("part", PARTS)
async def test_the_http_api_is_as_its_document_says(tmp_path, seed, part):
    with Server(tmp_path / "data", "--no-rate-limits", "--push-service=none") as server:
        async with connect(server.bus) as client:
            ann, bob = [await client.create_player(name) for name in ("Ann", "Bob")]
            club = await ann.create_club("Club")
            room = await ann.open_room()
            await bob.join_room(room.code)
            await room.tournament_new("tictactoe", together=False)
            seat = await ann.create("tictactoe")
            await bob.join(seat.code)
            # With values that exist, requests get further than "not found".
            known = {
                "path.code": seat.code if part == "seats" else room.code,
                "path.tournament": 1,
                "path.game": "taboo",
                "path.player": room.me,
                "query.wait": 0,
                "header.Gamenight-Club": club,
                "header.Gamenight-Table": seat.code,
            }
            lines = [f"{json.dumps(name)} = {json.dumps(value)}" for name, value in known.items()]
            (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
            command = [SCHEMATHESIS, "run", f"{server.url}/api/openapi.json", f"--seed={seed}"]
            command += [f"--checks={CHECKS}", "--phases=coverage,fuzzing", "--max-examples=30"]
            command += [f"--include-path-regex={PARTS[part]}"]
            command += [f"--exclude-path-regex={NEVER_ENDING}", "--suppress-health-check=all"]
            command += [f"--header=Gamenight-Player:{ann.key}", "--no-color", "--warnings=off"]
            command += ["--generation-with-security-parameters=false", "--request-timeout=60"]
            process = await asyncio.create_subprocess_exec(*command, cwd=tmp_path)
            assert await process.wait() == 0
