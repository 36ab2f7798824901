"""Stored games depend on these values, which release 0.1.0 gave. They must never change.

Those that take a server to derive are in `test_server.py`.
"""

import msgspec
from compatibility import internals
from compatibility.served import KEYS_JSON

from gamenight import Context, Dice

KEYS = msgspec.json.decode(KEYS_JSON, type=internals.KEYS)


def test_the_hash_of_a_token():
    assert KEYS.token_hash("ABCD-EFGH-JKLM").hex() == "cab2f1a33eba8922ebee425bac025766"


def test_the_token_of_a_house_bot():
    assert KEYS.bot_token("a bot's key") == "5f5a3b6324413415cbab0e8ec10a9b78"


def test_the_key_of_a_client_that_has_the_data_folder():
    assert KEYS.local.hex() == "b92f461cd6ffe0510172ca6c0f4de286f01c5917f05407208062dbf9a43127a2"


def test_the_ssh_host_key_and_the_device_of_an_ssh_key():
    assert KEYS.ssh_host.hex() == "c6f56e9f6da7c4f55887623d98f9ff4cd56c3524c1b8919e821050541a50246d"
    assert KEYS.ssh_device(b"public") == "8a82288ad6b74764542ef080dafb803df82da852"


def test_the_key_of_a_password_however_it_is_typed():
    for typed in ("s\u00e9same", " se\u0301same\n"):
        key = internals.password_key(typed, bytes(range(32)))
        assert key.hex() == "a9222ffd6a163b9b8ac3641dc9afcef0ec32e0a841bab42b9084bee07246668f"


def test_derived_tokens_and_codes():
    assert internals.derive_token(b"secret") == "DSFM-VX55-DM53"
    assert internals.derive_code(b"secret") == "DSFMVX55"


def test_dice():
    dice, items = Dice(b"seed"), list(range(10))
    assert [dice.below(limit) for limit in (2, 6, 1000, 2**64)] == [0, 1, 373, 4069365320323411447]
    assert dice.choice("abcdefgh") == "e"
    dice.shuffle(items)
    assert items == [5, 4, 2, 8, 1, 3, 7, 9, 6, 0]


def test_the_dice_that_rules_are_given():
    assert Context(None, b"seed", [], 1).dice.below(2**64) == 14818322137607858005
