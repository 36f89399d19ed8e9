"""The stated limits on input. Each is set above real use and refuses before memory runs out."""

MB = 1 << 20

MAX_CELL_CHARACTERS = 100_000
MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_COLUMNS = 1_000
MAX_TABLE_ROWS = 10_000
MAX_JSON_DEPTH = 20
MAX_XML_DEPTH = 32
MAX_XML_NAMES = 10_000
MAX_RECORD_BYTES = 32 * MB

# Text streams, so gzip is limited by how much it swells. Logs swell 5 to 50 times.
MAX_GZIP_RATIO = 500
GZIP_RATIO_APPLIES_FROM = 128 * MB

# These are held in memory whole.
MAX_JSON_BYTES = 256 * MB
MAX_UNPACKED_BYTES = 1024 * MB
MAX_SHEET_CELLS = 30_000_000
