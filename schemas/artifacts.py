"""Arrow schemas of the tables inside artifacts."""

import pyarrow as pa

# A snapshot's examples. `source` is the linearized input, and `input` the same as JSON.
EXAMPLES = pa.schema(
    dict.fromkeys(("example_id", "group_id", "slice", "part", "source", "input"), pa.string())
    | dict.fromkeys(("references", "files"), pa.list_(pa.string()))
)

CORPUS = pa.schema(
    dict.fromkeys(("doc_id", "text", "title"), pa.string()) | {"files": pa.list_(pa.string())}
)
