"""How a process of our own is set up. The library never does this to a caller's."""

import atexit
import gc


def collect_rarely() -> None:
    """Imports and tables make millions of objects and few cycles. At Python's defaults, looking
    for cycles takes a sixth of the parser's time, and a second as a command ends."""
    gc.set_threshold(100_000, 10, 10)
    atexit.register(gc.freeze)
