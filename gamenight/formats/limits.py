"""Size limits for a file, which together bound the time and memory that reading takes."""

MAX_CELL_CHARS = 10_000  # a cell may hold a whole list, or a note
MAX_COLUMNS = 200
MAX_VALUES = 2_000_000  # cells of a table, or values in JSON
MAX_JSON_DEPTH = 20
MAX_WARNINGS = 1_000

MAX_UNPACKED_BYTES = 64 * 2**20  # of a workbook
MAX_WORKBOOK_MEMORY_BYTES = 512 * 2**20
MAX_WORKBOOK_S = 30
