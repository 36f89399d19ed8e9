"""Times a verifier on synthetic reports, beside the value guard with nothing learned."""

import time
from argparse import ArgumentParser

from stand_ins import simulated_examples

from sitrep.verifier.verifier import Verifier
from sitrep.writer.writer import Writer

parser = ArgumentParser(description=__doc__)
parser.add_argument("model", help="the demo's verifier, as `sitrep export verifier DIR` writes it")
parser.add_argument("--tables", type=int, default=5000)
arguments = parser.parse_args()
examples = simulated_examples(arguments.tables, seed=3)
tables, texts = [one.input for one in examples], [one.references[0] for one in examples]

started = time.monotonic()
checks = Verifier.load(arguments.model).check_reports(tables, texts)
print(f"verifier: {time.monotonic() - started:.1f} s for {sum(map(len, checks))} sentences")
started = time.monotonic()
list(map(Writer().check, texts, tables))
print(f"guard: {time.monotonic() - started:.1f} s")
