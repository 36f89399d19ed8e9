"""Times the feed-forward editor and the fine-tuned t5-small on the same WikiSplit sentences.

python -m benchmarks.editor_speed --out DIR, after editor_wikisplit and editor_t5 have filled DIR
"""

import time
from collections.abc import Callable
from pathlib import Path

import torch

from benchmarks import editor_t5
from benchmarks.command_line import options
from benchmarks.editor_data import wikisplit
from benchmarks.editor_runs import show
from sitrep.data.edit_requests import SPLITTING
from sitrep.editor.editor import Editor


def rate(run: Callable[[list[str]], object], texts: list[str]) -> float:
    """Sentences a second, from text to text, once the model has been loaded and run."""
    run(texts[:2])
    started = time.perf_counter()
    run(texts)
    return len(texts) / (time.perf_counter() - started)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--out", type=Path, required=True, help="where the models are")
    parser.add_argument("--sentences", type=int, default=256)
    given = parser.parse_args()
    texts = [one.input.text for one in wikisplit(given.shared, "validation")[: given.sentences]]
    model, tokenizer = editor_t5.load(given.out / "t5")
    peer = rate(lambda part: editor_t5.generate(model, tokenizer, part), texts)
    show(model="t5-small", threads=torch.get_num_threads(), sentences_a_second=round(peer, 1))
    for decoder in ("feedforward", "autoregressive"):
        editor = Editor.load(given.out / f"{decoder}-5000")
        ours = rate(lambda part, editor=editor: editor.edit(part, SPLITTING), texts)
        show(model=decoder, sentences_a_second=round(ours, 1), times_t5=round(ours / peer, 1))


if __name__ == "__main__":
    main()
