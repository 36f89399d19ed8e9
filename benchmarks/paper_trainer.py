"""The peer of our training: `Seq2SeqTrainer` with the paper's recipe.

Adafactor at a constant 0.001, batch 64, the checkpoint's whole vocabulary and its dropout, and
reports spelled out. Batches are padded to their longest member.
"""

import tempfile
from collections.abc import Sequence

from transformers import (
    DataCollatorForSeq2Seq,
    PreTrainedModel,
    PreTrainedTokenizerBase,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    TrainerCallback,
)


def paper_trainer(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    rows: Sequence[dict[str, list[int]]],
    callback: TrainerCallback,
    bf16: bool,
    batch: int = 64,
) -> Seq2SeqTrainer:
    arguments = Seq2SeqTrainingArguments(
        tempfile.gettempdir(),
        optim="adafactor",
        learning_rate=0.001,
        lr_scheduler_type="constant",
        per_device_train_batch_size=batch,
        num_train_epochs=50,
        bf16=bf16,
        use_cpu=model.device.type == "cpu",
        save_strategy="no",
        logging_strategy="no",
        report_to=[],
        disable_tqdm=True,
    )
    collator = DataCollatorForSeq2Seq(tokenizer, model)
    return Seq2SeqTrainer(model, arguments, collator, rows, callbacks=[callback])
