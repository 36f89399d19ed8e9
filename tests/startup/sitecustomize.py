"""Python runs this first in every process that the tests start.

Importing torch or Prefect makes millions of lasting objects. With the default settings, the
collector's passes over them take as long as the imports do.
"""

import atexit
import gc

gc.set_threshold(200_000, 20, 100)
atexit.register(gc.freeze)
