"""The T5 encoder-decoder: made from scratch, or moved from a checkpoint onto our vocabulary."""

import json
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer, T5Config, T5ForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import logging as transformers_logging

from sitrep.interface.errors import InputError
from sitrep.writer.pieces import Scores, Segmenter, words
from sitrep.writer.settings import Shape
from sitrep.writer.slots import Formula, Slot
from sitrep.writer.vocabulary import BYTES, EOS, PAD, UNK, Token, Vocabulary

transformers_logging.disable_progress_bar()
transformers_logging.set_verbosity_error()

CHECKPOINT = "transformers"  # the folder, in a release, of the weights as they were trained
_HEAD_SIZE = 32


class T5Network(nn.Module):
    """Encodes each table once, however many of its reports are in the batch."""

    def __init__(self, t5: T5ForConditionalGeneration) -> None:
        super().__init__()
        self.t5 = t5

    def forward(self, source: Tensor, previous: Tensor, owner: Tensor) -> Tensor:
        mask = source != PAD
        encoded = self.t5.encoder(input_ids=source, attention_mask=mask).last_hidden_state
        return self.t5(
            encoder_outputs=BaseModelOutput(last_hidden_state=encoded.index_select(0, owner)),
            attention_mask=mask[owner],
            decoder_input_ids=previous,
            use_cache=False,
        ).logits


def new_t5(shape: Shape, vocabulary: Vocabulary, dropout: float) -> T5ForConditionalGeneration:
    config = T5Config(
        vocab_size=len(vocabulary.tokens),
        d_model=shape.width,
        d_ff=3 * shape.width,
        d_kv=_HEAD_SIZE,
        num_heads=shape.width // _HEAD_SIZE,
        num_layers=shape.layers,
        dropout_rate=dropout,
        decoder_start_token_id=PAD,
        attn_implementation=_attention(),
    )
    t5 = T5ForConditionalGeneration(config)
    # T5 starts with almost no sense of position and is slow to gain one. A cell belongs to the
    # field named just before it, so heads start with a taste for near tokens, as in ALiBi.
    slopes = 2.0 ** -torch.linspace(0, 6, config.num_heads)
    for stack, distance in ((t5.encoder, torch.arange(32) % 16), (t5.decoder, torch.arange(32))):
        bias = stack.block[0].layer[0].SelfAttention.relative_attention_bias
        bias.weight.data -= distance[:, None].clamp(max=12) * slopes
    return t5


def _attention() -> str:
    """Fused attention pays on a GPU. On a CPU, T5's position bias makes it the slower one."""
    return "sdpa" if torch.cuda.is_available() else "eager"


def load_t5(
    folder: Path, dropout: float = 0.0, attention: str | None = None
) -> T5ForConditionalGeneration:
    kind = AutoConfig.from_pretrained(folder).model_type
    if kind not in ("t5", "mt5"):
        raise InputError(f"The writer needs a T5 model, and {folder} holds a {kind} model.")
    config = T5Config.from_pretrained(folder, dropout_rate=dropout)
    # mT5 is T5 with no scaling before its head, which a config from transformers 5 does not say.
    config.scale_decoder_outputs &= kind == "t5"
    return T5ForConditionalGeneration.from_pretrained(
        folder, config=config, dtype=torch.float32, attn_implementation=attention or _attention()
    )


def pretrained_pieces(folder: Path) -> tuple[Scores, dict[Token, int]]:
    """A checkpoint's word pieces with their scores, and the row of each in its embedding."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise InputError(f"{folder} has no SentencePiece vocabulary, as T5 models do.")
    special = set(tokenizer.all_special_tokens)
    pieces = [
        (piece.replace("▁", " "), score, row)
        for row, (piece, score) in enumerate(model["vocab"])
        if piece not in special and score < 0
    ]
    return {p: score for p, score, _ in pieces}, {p.encode(): row for p, _, row in pieces}


@torch.no_grad()
def move_to_vocabulary(
    t5: T5ForConditionalGeneration, scores: Scores, rows: dict[Token, int], new: Vocabulary
) -> None:
    """Rebuild the embedding and the output head for `new`; `scores` and `rows` are the old ones.

    A kept token keeps its rows. A new word starts from its old pieces, and a slot from its field's
    name. An untied head stays untied, which `resize_token_embeddings` does not ensure.
    """
    segment = Segmenter(scores)

    def sources(token: Token) -> list[int]:
        if isinstance(token, Slot):
            own = token.reference
            text = f" {own.word if isinstance(own, Formula) and own.word else own.field}"
        else:
            text = token.decode(errors="ignore") if isinstance(token, bytes) else ""
        pieces = [piece.encode() for word in words(text) for piece in segment(word)]
        return [rows[piece] for piece in pieces] if all(p in rows for p in pieces) else []

    kept = {index: rows[token] for token, index in new.ids.items() if token in rows}
    kept |= {PAD: PAD, EOS: EOS, UNK: UNK}
    origins = [
        [kept[index]] if index in kept else [] if index in BYTES else sources(token)
        for index, token in enumerate(new.tokens)
    ]
    is_new = torch.tensor([index not in kept for index in range(len(origins))])

    def rebuilt(old: Tensor) -> nn.Parameter:
        mean = old.mean(0)
        table = torch.stack([old[origin].mean(0) if origin else mean for origin in origins])
        table[is_new] += 0.3 * old.std(0) * torch.randn(int(is_new.sum()), old.size(1))
        return nn.Parameter(table)

    tied = torch.equal(t5.lm_head.weight, t5.shared.weight)
    embedding = rebuilt(t5.shared.weight)
    t5.lm_head.weight = embedding if tied else rebuilt(t5.lm_head.weight)
    for table in (t5.shared, t5.encoder.embed_tokens, t5.decoder.embed_tokens):
        table.weight, table.num_embeddings = embedding, len(origins)
    t5.lm_head.out_features = t5.config.vocab_size = len(origins)
    t5.config.tie_word_embeddings = tied
