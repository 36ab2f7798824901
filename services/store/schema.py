"""The SQL schema, and the number of the store's format."""

from .journal import ENTRY_FORMATS

CREATE_FORMAT_TABLE = "CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)"

# The statements that lead to each format. Never edit a released migration: add another, numbered
# one above today's FORMAT. A format that only adds a kind of journal entry needs none.
MIGRATIONS: dict[int, list[str]] = {
    1: [
        """CREATE TABLE tables (
            code TEXT PRIMARY KEY,
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            listed INTEGER NOT NULL,
            queued INTEGER NOT NULL,
            charter BLOB NOT NULL,
            created_at DOUBLE PRECISION NOT NULL,
            -- The rest follows from the journal, and is here to be searched.
            info BLOB NOT NULL,
            finished INTEGER NOT NULL,
            online INTEGER NOT NULL,
            wake_at DOUBLE PRECISION,
            updated_at DOUBLE PRECISION NOT NULL,
            expires_at DOUBLE PRECISION
        )""",
        "CREATE INDEX tables_unfinished ON tables (created_at) WHERE finished = 0",
        "CREATE INDEX tables_waking ON tables (wake_at) WHERE wake_at IS NOT NULL",
        "CREATE INDEX tables_expiring ON tables (expires_at) WHERE expires_at IS NOT NULL",
        "CREATE INDEX tables_finished ON tables (updated_at) WHERE finished = 1",
        """CREATE TABLE journal (
            created_at DOUBLE PRECISION NOT NULL, -- of the table
            code TEXT NOT NULL,
            seq INTEGER NOT NULL,
            entry BLOB NOT NULL,
            PRIMARY KEY (created_at, code, seq)
        ) WITHOUT ROWID""",
        "CREATE TABLE seats (token_hash BLOB PRIMARY KEY, code TEXT NOT NULL) WITHOUT ROWID",
        "CREATE INDEX seats_tables ON seats (code)",
        """CREATE TABLE results (
            code TEXT PRIMARY KEY,
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            listed INTEGER NOT NULL,
            finished_at DOUBLE PRECISION NOT NULL,
            info BLOB NOT NULL,
            record BLOB NOT NULL
        )""",
        "CREATE INDEX results_latest ON results (scope, finished_at) WHERE listed = 1",
        "CREATE INDEX results_by_game ON results (scope, game, finished_at) WHERE listed = 1",
        """CREATE TABLE standings (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            player TEXT NOT NULL,
            bot INTEGER NOT NULL,
            name TEXT NOT NULL,
            played BIGINT NOT NULL,
            won BIGINT NOT NULL,
            points DOUBLE PRECISION NOT NULL,
            mu DOUBLE PRECISION,
            sigma DOUBLE PRECISION,
            PRIMARY KEY (scope, game, player, bot)
        ) WITHOUT ROWID""",
        """CREATE TABLE clubs (
            scope TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            created_at DOUBLE PRECISION NOT NULL
        )""",
        """CREATE TABLE tickets (
            token_hash BLOB PRIMARY KEY,
            place BIGINT NOT NULL,
            game TEXT NOT NULL,
            name TEXT NOT NULL,
            scope TEXT NOT NULL
        )""",
        "CREATE TABLE contents (digest TEXT PRIMARY KEY, value BLOB NOT NULL)",
        """CREATE TABLE catalog (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            name TEXT NOT NULL,
            digest TEXT NOT NULL,
            summary TEXT NOT NULL,
            added_at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (scope, game, name)
        )""",
        """CREATE TABLE memory (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            key TEXT NOT NULL,
            value BLOB NOT NULL,
            revision BIGINT NOT NULL,
            PRIMARY KEY (scope, game, key)
        )""",
        "CREATE INDEX memory_revisions ON memory (scope, game, revision)",
    ],
    3: [
        """CREATE TABLE faults (
            code TEXT PRIMARY KEY,
            game TEXT NOT NULL,
            reason TEXT NOT NULL,
            at DOUBLE PRECISION NOT NULL,
            ended INTEGER NOT NULL
        )""",
        # These two are a cache: any of their rows may be deleted at any time.
        "CREATE TABLE snapshots (code TEXT PRIMARY KEY, data BLOB NOT NULL)",
        """CREATE TABLE old_events (
            code TEXT NOT NULL,
            head INTEGER NOT NULL,
            data BLOB NOT NULL,
            PRIMARY KEY (code, head)
        )""",
        """CREATE TABLE identity (
            one INTEGER PRIMARY KEY, -- always 1, so that there is one row
            id TEXT NOT NULL,
            keys TEXT NOT NULL -- their fingerprint
        )""",
        # These four are the index of decks, which decks.py describes.
        """CREATE TABLE words (
            start BIGINT PRIMARY KEY,
            stop BIGINT NOT NULL,
            keys BLOB NOT NULL
        )""",
        "CREATE TABLE decks (digest TEXT PRIMARY KEY, pages BLOB NOT NULL)",
        """CREATE TABLE cards (
            digest TEXT NOT NULL,
            word BIGINT NOT NULL, -- the lowest number among these cards
            cards BLOB NOT NULL,
            PRIMARY KEY (digest, word)
        )""",
        """CREATE TABLE seen (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            page BIGINT NOT NULL,
            words BLOB NOT NULL,
            deals BLOB NOT NULL,
            PRIMARY KEY (scope, game, page)
        )""",
    ],
    4: [
        """CREATE TABLE outbox (
            key TEXT PRIMARY KEY,
            service TEXT NOT NULL,
            address TEXT NOT NULL,
            body BLOB NOT NULL,
            due_at DOUBLE PRECISION NOT NULL
        )""",
        "CREATE INDEX outbox_due ON outbox (service, due_at)",
        """CREATE TABLE push_subscriptions (
            device TEXT PRIMARY KEY,
            player TEXT NOT NULL,
            endpoint TEXT NOT NULL,
            p256dh TEXT NOT NULL,
            auth TEXT NOT NULL,
            kinds TEXT NOT NULL
        )""",
        "CREATE INDEX push_subscriptions_players ON push_subscriptions (player)",
        "CREATE INDEX push_subscriptions_secrets ON push_subscriptions (auth)",
        "CREATE TABLE push_services (pattern TEXT PRIMARY KEY)",
        "CREATE TABLE chat_services (scope TEXT PRIMARY KEY, url TEXT NOT NULL)",
        """CREATE TABLE turn_notices (
            code TEXT NOT NULL,
            seat INTEGER NOT NULL,
            devices TEXT NOT NULL,
            held INTEGER NOT NULL,
            PRIMARY KEY (code, seat)
        )""",
        """CREATE TABLE players (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            name_key TEXT NOT NULL,
            colour TEXT NOT NULL,
            emoji TEXT NOT NULL,
            created_at DOUBLE PRECISION NOT NULL,
            expires_at DOUBLE PRECISION
        )""",
        "CREATE INDEX players_names ON players (name_key)",
        "CREATE INDEX players_expiring ON players (expires_at) WHERE expires_at IS NOT NULL",
        "CREATE TABLE merged_players (id TEXT PRIMARY KEY, player TEXT NOT NULL)",
        "CREATE INDEX merged_players_into ON merged_players (player)",
        """CREATE TABLE devices (
            key_hash BLOB PRIMARY KEY,
            id TEXT NOT NULL,
            player TEXT NOT NULL,
            label TEXT NOT NULL,
            added_at DOUBLE PRECISION NOT NULL,
            seen_at DOUBLE PRECISION NOT NULL
        ) WITHOUT ROWID""",
        "CREATE INDEX devices_players ON devices (player)",
        """CREATE TABLE link_codes (
            code_hash BLOB PRIMARY KEY,
            player TEXT NOT NULL,
            kind TEXT NOT NULL,
            device TEXT NOT NULL, -- that made it
            expires_at DOUBLE PRECISION
        )""",
        "CREATE INDEX link_codes_players ON link_codes (player)",
        """CREATE TABLE player_seats (
            code TEXT NOT NULL,
            player TEXT NOT NULL,
            seat INTEGER NOT NULL,
            stage INTEGER NOT NULL,
            at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (code, player)
        ) WITHOUT ROWID""",
        "CREATE INDEX player_seats_latest ON player_seats (player, stage, at)",
        "ALTER TABLE tickets ADD COLUMN player BLOB",
        """CREATE TABLE invitations (
            code_hash TEXT PRIMARY KEY,
            scope TEXT NOT NULL,
            is_current INTEGER NOT NULL,
            sealed BLOB -- the code, for members' other devices
        )""",
        "CREATE INDEX invitations_clubs ON invitations (scope)",
        "INSERT INTO invitations SELECT scope, scope, 1, NULL FROM clubs",
        """CREATE TABLE members (
            scope TEXT NOT NULL,
            player TEXT NOT NULL,
            role TEXT NOT NULL,
            joined_at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (scope, player)
        )""",
        "CREATE INDEX members_players ON members (player)",
        """CREATE TABLE seasons (
            scope TEXT NOT NULL,
            number INTEGER NOT NULL,
            ended_at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (scope, number)
        )""",
        "CREATE INDEX standings_players ON standings (player)",
        # What a game added to a row of the standings. Like that row, it outlives the game.
        """CREATE TABLE result_parts (
            code TEXT NOT NULL,
            player TEXT NOT NULL,
            kind INTEGER NOT NULL,
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            finished_at DOUBLE PRECISION NOT NULL,
            played INTEGER NOT NULL,
            won INTEGER NOT NULL,
            points DOUBLE PRECISION NOT NULL,
            mu_change DOUBLE PRECISION NOT NULL,
            sigma_factor DOUBLE PRECISION NOT NULL,
            rating DOUBLE PRECISION
        )""",
        "CREATE INDEX result_parts_games ON result_parts (code)",
        "CREATE INDEX result_parts_latest ON result_parts (player, kind, scope, finished_at)",
        "CREATE TABLE struck_out (code TEXT PRIMARY KEY)",
        "CREATE TABLE active_lobby (id TEXT PRIMARY KEY)",
        """CREATE TABLE replies (
            request_hash BLOB PRIMARY KEY,
            reply BLOB NOT NULL,
            at DOUBLE PRECISION NOT NULL
        )""",
        "CREATE INDEX replies_oldest ON replies (at)",
        """CREATE TABLE bests (
            player TEXT NOT NULL,
            game TEXT NOT NULL,
            key TEXT NOT NULL,
            score BIGINT NOT NULL,
            PRIMARY KEY (player, game, key)
        )""",
        # Their entries are in `journal`.
        """CREATE TABLE entities (
            created_at DOUBLE PRECISION NOT NULL,
            code TEXT PRIMARY KEY, -- its address, as in room/ID
            head INTEGER NOT NULL, -- the last entry that its state includes
            state BLOB NOT NULL,
            wake_at DOUBLE PRECISION
        )""",
        "CREATE INDEX entities_waking ON entities (wake_at) WHERE wake_at IS NOT NULL",
        """CREATE TABLE rooms (
            id TEXT PRIMARY KEY,
            code TEXT NOT NULL,
            scope TEXT NOT NULL,
            host TEXT
        )""",
        "CREATE INDEX rooms_clubs ON rooms (scope)",
        """CREATE TABLE room_codes (
            code TEXT PRIMARY KEY,
            room TEXT NOT NULL,
            made_at DOUBLE PRECISION NOT NULL
        )""",
        "CREATE INDEX room_codes_rooms ON room_codes (room)",
        """CREATE TABLE room_members (
            player TEXT NOT NULL,
            room TEXT NOT NULL,
            visited_at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (player, room)
        )""",
        "CREATE INDEX room_members_rooms ON room_members (room)",
        "ALTER TABLE catalog ADD COLUMN title TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE catalog ADD COLUMN added_by TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE catalog ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX catalog_digests ON catalog (digest)",
        """CREATE TABLE former_names (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            name TEXT NOT NULL,
            former TEXT NOT NULL,
            PRIMARY KEY (scope, game, former)
        )""",
        """CREATE TABLE shared_cards (
            scope TEXT NOT NULL,
            game TEXT NOT NULL,
            name TEXT NOT NULL,
            player TEXT NOT NULL,
            cards BLOB NOT NULL,
            PRIMARY KEY (scope, game, name, player)
        )""",
        """CREATE TABLE retired_contents (
            digest TEXT NOT NULL,
            game TEXT NOT NULL,
            at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (digest, game)
        )""",
    ],
}

DECK_INDEX_FORMAT = 3
PLAYERS_FORMAT = 4
FORMAT = max(*MIGRATIONS, *ENTRY_FORMATS.values())


def migration(old: int, new: int) -> list[str]:
    """The statements that take a store from one format to another. An empty store has format 0."""
    steps = [sql for number in range(old + 1, new + 1) for sql in MIGRATIONS.get(number, [])]
    return [*steps, "DELETE FROM format", f"INSERT INTO format VALUES ({new})"]
