"""Each system with its `gpu` preset, synthetic examples, and random weights of the real size."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks import editor_data, parser_data
from benchmarks.stand_ins import KE_T5_BASE, random_checkpoint, simulated_examples
from sitrep.data.documents import PEOPLE, Claim, Document
from sitrep.data.example import Example
from sitrep.interface.options import overlaid
from sitrep.search.index import build_index
from sitrep.simulator.documents import simulate_documents
from sitrep.simulator.treebank import simulate_treebank
from sitrep.text import pair_classifier
from sitrep.text.conllu import read_sentences
from sitrep.training.job import Job, Outcome
from sitrep.training.systems import Model, System, entry
from sitrep.verifier.examples import of_claim

_SIZES = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
_LARGE, _BASE, _SMALL = (1024, 24, 16, 4096), (768, 12, 12, 3072), (32, 2, 2, 32)


@dataclass(frozen=True)
class Case:
    name: str
    changes: dict[str, Any]
    examples: Sequence[Example[Any]]
    documents: Sequence[Document] = ()

    @property
    def system(self) -> System:
        own = entry(self.name)
        return own.system(own.settings_type(**overlaid(own.presets["gpu"], self.changes)))

    def fit(self, folder: Path, job: Job) -> Outcome:
        """Leaves in `folder / "model"` all that `system.load` needs."""
        (model := folder / "model").mkdir()
        if self.documents:
            build_index(self.documents, folder / "index")
        held = len(self.examples) // 10
        upstream = {"index": folder / "index"} if self.documents else {}
        outcome = self.system.fit(self.examples[held:], self.examples[:held], upstream, model, job)
        if self.documents:
            retriever = model if self.name == "retriever" else None
            build_index(self.documents, model / "index", retriever)
        return outcome

    def load(self, folder: Path) -> Model:
        pair_classifier._readings.cache_clear()  # or it would answer from what training read
        return self.system.load(folder / "model")


class Cases:
    """`small` is for a CPU, and only shows that the code runs."""

    def __init__(self, folder: Path, small: bool) -> None:
        self._folder, self._small = folder, small
        self._count = 40 if small else 1000
        self._schedule = {"steps": 3 if small else 30, "checks": 1, "warmup_steps": 2}
        self._schedule |= {"batch_size": 4} if small else {}

    def writer(self) -> Case:
        examples = simulated_examples(self._count)
        changes = {"pretrained": self._t5(one.references[0] for one in examples)}
        changes |= {"templates": False, "schedule": self._schedule}
        return Case("writer", changes | {"max_report_tokens": 96}, examples)

    def writer_lstm(self) -> Case:
        changes = {"architecture": "seq2seq", "pretrained": None, "templates": False}
        changes |= {"schedule": self._schedule, "max_report_tokens": 96}
        changes |= {"shape": {"width": 32}} if self._small else {}
        return Case("writer", changes, simulated_examples(self._count))

    def parser(self) -> Case:
        (path,) = simulate_treebank(self._folder, self._count)
        examples = parser_data.examples(read_sentences(path.read_text("utf-8")))
        encoder = {"pretrained": self._encoder(one.input for one in examples)}
        changes = {"encoder": encoder, "schedule": self._schedule}
        changes |= {"shape": entry("parser").presets["tiny"]["shape"]} if self._small else {}
        return Case("parser", changes, examples)

    def parser_frozen(self) -> Case:
        case = self.parser()
        frozen = {"encoder": {"frozen_layers": 99}, "shape": {"syntax_reads_transformer": True}}
        return replace(case, changes=overlaid(case.changes, frozen))

    def editor(self) -> Case:
        examples = editor_data.simulated(self._count)
        encoder = {"pretrained": self._encoder(one.references[0] for one in examples)}
        return Case("editor", {"encoder": encoder, "schedule": self._schedule}, examples)

    def retriever(self) -> Case:
        documents, rows = self._documents("queries")
        examples = [Example(row["question"], (row["doc_id"],), slice=PEOPLE) for row in rows]
        checkpoint = self._encoder((one.text for one in documents), "xlm-roberta", 250_002)
        changes = {"encoder": {"pretrained": checkpoint}, "schedule": self._schedule}
        return Case("retriever", changes | {"dense_weight": 0.5}, examples, documents)

    def verifier(self) -> Case:
        documents, examples = self._claims()
        encoder = {"pretrained": self._encoder(one.text for one in documents)}
        return Case("verifier", self._stages() | {"encoder": encoder}, examples, documents)

    def verifier_entailment(self) -> Case:
        documents, examples = self._claims()
        labels = dict(enumerate(("entailment", "neutral", "contradiction")))
        checkpoint = self._encoder(
            (one.text for one in documents),
            "deberta-v2",
            251_000,
            _BASE,
            id2label=labels,
            relative_attention=True,
            position_buckets=256,
            pos_att_type=["p2c", "c2p"],
        )
        changes = {"entailment": {"pretrained": checkpoint, "fewest_dev_claims": 1}}
        changes |= {"encoder": {"pretrained": None}}
        return Case("verifier", self._stages() | changes, examples, documents)

    def summarizer(self) -> Case:
        documents, rows = self._documents("summaries")
        by_id = {one.doc_id: one for one in documents}
        examples = [Example(by_id[row["doc_id"]], (row["summary"],)) for row in rows]
        neural = {"pretrained": self._t5(one.text for one in documents)}
        neural |= {"schedule": self._schedule}
        return Case("summarizer", {"methods": ["neural"], "neural": neural}, examples)

    def _stages(self) -> dict[str, Any]:
        stages = {"pairs": self._schedule, "graphs": self._schedule, "most_dev_claims": 50}
        return stages | {"selector": {"schedule": self._schedule, "most_claims": self._count // 4}}

    def _claims(self) -> tuple[list[Document], list[Example[Any]]]:
        documents, rows = self._documents("claims")
        claims = (
            Claim(r["claim"], "", r["claim_id"], r["label"], r["doc_id"], (r["evidence"],))
            for r in rows[: self._count]
        )
        return documents, [example for claim in claims for example in of_claim(claim)]

    def _documents(self, kind: str) -> tuple[list[Document], list[dict[str, str]]]:
        paths = simulate_documents(self._folder, 12 if self._small else 200)
        rows = {
            p.parent.name: list(csv.DictReader(p.read_text("utf-8").splitlines())) for p in paths
        }
        return [Document(**row) for row in rows["documents"]], rows[kind]

    def _t5(self, texts: Iterable[str]) -> str:
        import sentencepiece

        (folder := self._folder / "checkpoint").mkdir()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_prefix=str(self._folder / "pieces"),
            vocab_size=500,
            hard_vocab_limit=False,
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
        random_checkpoint(
            folder, self._folder / "pieces.model", **{} if self._small else KE_T5_BASE
        )
        return str(folder)

    def _encoder(
        self,
        texts: Iterable[str],
        family: str = "roberta",
        rows: int = 32_000,
        size: tuple[int, ...] = _LARGE,
        **changes: Any,
    ) -> str:
        """Its tokenizer reads a character at a time, so texts are longer than they would be."""
        import transformers

        letters = sorted(set("".join(texts)) - set(" \n"))
        pieces = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *letters]
        pieces += [f"##{letter}" for letter in letters]
        config = transformers.AutoConfig.for_model(
            family,
            vocab_size=len(pieces) if self._small else rows,
            pad_token_id=1,
            **dict(zip(_SIZES, _SMALL if self._small else size, strict=True)) | changes,
        )
        kind = "AutoModelForSequenceClassification" if "id2label" in changes else "AutoModel"
        folder = self._folder / "checkpoint"
        getattr(transformers, kind).from_config(config).save_pretrained(folder)
        vocabulary = {piece: number for number, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
        return str(folder)


CASES: dict[str, Callable[[Cases], Case]] = {
    name: make for name, make in vars(Cases).items() if not name.startswith("_")
}
