"""Downloads a pretrained model. This is the only place that contacts a model hub."""

from pathlib import Path

from sitrep.artifacts.pretrained import lacking, lacking_weights
from sitrep.interface.errors import InputError

ENTAILMENT = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
PROSE = "google/flan-t5-small"

# The commit that the figures were measured with. Any other model comes as the hub has it today.
REVISIONS = {
    ENTAILMENT: "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    PROSE: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}

_FILES = [
    "config.json", "generation_config.json", "tokenizer*.json", "special_tokens_map.json",
    "added_tokens.json", "chat_template.jinja", "*.model", "vocab.txt", "vocab.json", "merges.txt",
    "modules.json", "config_sentence_transformers.json", "*_Pooling/config.json",
]  # fmt: skip
_WEIGHTS = (
    ["model.safetensors", "model-*.safetensors", "*.safetensors.index.json"],
    ["pytorch_model*"],
)


def download(name: str, into: Path | None = None, revision: str | None = None) -> Path:
    """Into this folder, or else the hub's cache. A second call keeps the files that are whole."""
    from huggingface_hub import snapshot_download

    try:
        for weights in _WEIGHTS:
            wanted = _FILES + weights
            folder = Path(
                snapshot_download(name, revision=revision, local_dir=into, allow_patterns=wanted)
            )
            if not lacking_weights(folder):
                break
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise InputError(f"The model {name} could not be downloaded ({cause}).") from error
    if missing := lacking(folder):
        raise InputError(f"The model {name} came with no {missing}.")
    return folder
