"""Size limits for a deck, which together bound the time and memory that reading takes."""

MAX_FILE_BYTES = 15 * 2**20
MAX_CARDS = 100_000  # counting repeats and skipped rows
MAX_FORBIDDEN = 30
MAX_WORD_CHARS = 100

MAX_CELL_CHARS = 10_000  # a cell may hold a whole list, or a note
MAX_COLUMNS = 200
MAX_LINES = 2_000_000
MAX_VALUES = 2_000_000  # cells of a table, or values in JSON
MAX_JSON_DEPTH = 20
MAX_WARNINGS = 1_000
