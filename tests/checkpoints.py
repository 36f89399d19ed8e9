"""Tiny checkpoints with random weights, in the hub's layout."""

import string

import torch

WORDS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", "two", "ship", "##s", "were", "seen", "?"]
LETTERS = string.ascii_lowercase + string.digits
PIECES = [*WORDS, *LETTERS, *(f"##{letter}" for letter in LETTERS if letter != "s")]


def published(folder, family="bert", kind="AutoModel", shard_size="1GB", **changes):
    """Like KLUE-RoBERTa, it has a BERT tokenizer whatever its family."""
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 32, "initializer_range": 0.3}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(PIECES), pad_token_id=1, **sizes | changes
    )
    torch.manual_seed(0)
    model = getattr(transformers, kind).from_config(config).eval()
    model.save_pretrained(folder, max_shard_size=shard_size)
    vocabulary = {piece: index for index, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocabulary).save_pretrained(folder)
    return model


def entailment_model(folder, odds=(0.9, 0.05, 0.05)):
    """It gives every pair these odds of entailment, neutral and contradiction."""
    names = dict(enumerate(["entailment", "neutral", "contradiction"]))
    kind = "AutoModelForSequenceClassification"
    model = published(folder, kind=kind, id2label=names, num_hidden_layers=1)
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor(odds).log()
    model.save_pretrained(folder)
    return folder


def reranker_model(folder):
    published(folder, kind="AutoModelForSequenceClassification", num_labels=1)
    return folder
