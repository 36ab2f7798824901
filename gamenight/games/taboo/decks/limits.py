"""Size limits for a deck, beyond those of `gamenight.formats`."""

MAX_FILE_BYTES = 15 * 2**20
MAX_LINES = 2_000_000
MAX_CARDS = 100_000  # counting repeats and skipped rows
MAX_FORBIDDEN = 30
MAX_WORD_CHARS = 100
