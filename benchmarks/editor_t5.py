"""The editor's peer: t5-small, fine-tuned in one pass over WikiSplit `tune`.

python -m benchmarks.editor_t5 --out DIR --sizes 500 1500 5000

It is scored after each size, and a later call goes on where the last one stopped. To fit a CPU,
only the decoder's layers are trained, and the softmax covers the commonest and the batch's tokens.
"""

import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from benchmarks.command_line import options
from benchmarks.editor_data import CURVE_SAMPLE, Pairs, wikisplit
from benchmarks.editor_runs import judge, show
from sitrep.artifacts.pretrained import locate

PREFIX = "split: "
_BATCH, _RATE, _COMMON_TOKENS = 8, 4e-4, 1500


def load(folder: Path) -> tuple[Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(locate("google-t5/t5-small"))
    return T5ForConditionalGeneration.from_pretrained(folder).eval(), tokenizer


@torch.inference_mode()
def generate(model: Any, tokenizer: Any, texts: list[str], batch: int = 32) -> list[str]:
    """Greedy, in batches of similar length."""
    order = sorted(set(texts), key=lambda text: (len(tokenizer.tokenize(text)), text))
    found = {}
    for start in range(0, len(order), batch):
        part = order[start : start + batch]
        inputs = tokenizer([PREFIX + text for text in part], padding=True, return_tensors="pt")
        ids = model.generate(**inputs, max_new_tokens=inputs.input_ids.size(1) + 20)
        decoded = tokenizer.batch_decode(
            ids, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        found.update(zip(part, decoded, strict=True))
    return [found[text] for text in texts]


def learn(model: Any, tokenizer: Any, optimizer: Any, pairs: Pairs, common: torch.Tensor) -> None:
    ordered = sorted(pairs, key=lambda one: len(tokenizer.tokenize(one.references[0])))
    batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
    Random(0).shuffle(batches)
    for batch in batches:
        sources = [PREFIX + one.input.text for one in batch]
        inputs = tokenizer(sources, padding=True, return_tensors="pt")
        labels = tokenizer([one.references[0] for one in batch], padding=True, return_tensors="pt")
        states = model.decoder(
            input_ids=model.prepare_decoder_input_ids_from_labels(labels.input_ids),
            encoder_hidden_states=model.encoder(**inputs).last_hidden_state,
            encoder_attention_mask=inputs.attention_mask,
            use_cache=False,
        ).last_hidden_state[labels.attention_mask.bool()]
        wanted = labels.input_ids[labels.attention_mask.bool()]
        tokens = torch.cat([common, wanted, inputs.input_ids.flatten()]).unique()
        scores = states @ model.lm_head.weight[tokens].T * model.config.d_model**-0.5
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(scores, torch.searchsorted(tokens, wanted)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--out", type=Path, required=True, help="where models are kept")
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 1500, 5000])
    parser.add_argument("--scored", type=int, default=CURVE_SAMPLE)
    given = parser.parse_args()
    folder = given.out / "t5"
    state = folder / "state.pt"
    model, tokenizer = load(folder if state.exists() else locate("google-t5/t5-small"))
    model.requires_grad_(False).decoder.block.requires_grad_(True)
    optimizer = torch.optim.AdamW(model.decoder.block.parameters(), _RATE, fused=True)
    seen = seconds = 0
    if state.exists():
        seen, seconds, saved = torch.load(state)
        optimizer.load_state_dict(saved)
    pairs = wikisplit(given.shared, "tune")
    scored = wikisplit(given.shared, "validation")[: given.scored]
    for size in given.sizes:
        targets = tokenizer([one.references[0] for one in pairs[:size]]).input_ids
        counts = Counter(token for ids in targets for token in ids)
        common = torch.tensor([token for token, _ in counts.most_common(_COMMON_TOKENS)])
        started = time.process_time()
        learn(model, tokenizer, optimizer, pairs[seen:size], common)
        seen, seconds = size, seconds + round(time.process_time() - started)
        model.save_pretrained(folder)
        torch.save((seen, seconds, optimizer.state_dict()), state)
        show(model=f"t5-{size}", cpu_seconds=seconds)
        if scored:
            texts = generate(model, tokenizer, [one.input.text for one in scored])
            show(model=f"t5-{size}", scored=len(scored), **judge(scored, texts, "whitespace"))


if __name__ == "__main__":
    main()
