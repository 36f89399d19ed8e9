"""The share of claims that are accepted, and how often a claim alone gives its label away."""

import gzip
import json
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from command_line import options
from retriever_data import korquad, scifact
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from sitrep.claims.generate import Generated, generate_claims
from sitrep.claims.prompting import KINDS
from sitrep.claims.settings import ClaimSettings
from sitrep.data.documents import Claim, Document
from sitrep.language_model import LanguageModelSettings
from sitrep.text.analyser import KiwiAnalyser


def fm2(shared: Path) -> list[Document]:
    """Wikipedia sentences: each page's evidence, as one document."""
    pages: dict[str, dict[str, None]] = {}
    with gzip.open(shared / "data/fm2/dev.jsonl.gz") as file:
        for row in map(json.loads, file):
            sentences = (one["text"] for one in row["retrieved_evidence"])
            pages.setdefault(row["wikipedia_page"], {}).update(dict.fromkeys(sentences))
    return [Document(title, " ".join(own), title) for title, own in pages.items()]


def claim_only_accuracy(claims: tuple[Claim, ...]) -> float:
    """Logistic regression on character n-grams of question and answer, in folds by document."""
    model = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=2, sublinear_tf=True),
        LogisticRegression(C=3, solver="liblinear"),
    )
    texts, labels = [f"{c.question} {c.text}" for c in claims], [c.label for c in claims]
    groups = [claim.doc_id for claim in claims]
    return cross_val_score(model, texts, labels, groups=groups, cv=GroupKFold(4)).mean()


def variations(made: Generated) -> Generated:
    rejections = {
        doc_id: {reason: count for reason, count in own.items() if reason.startswith(KINDS)}
        for doc_id, own in made.rejections.items()
    }
    return Generated(tuple(claim for claim in made.claims if not claim.question), rejections)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", choices=("korquad", "scifact", "fm2"))
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--per-document", type=int, default=6)
    parser.add_argument("--model", default="", help="default: the rules")
    parser.add_argument("--url", default="")
    parser.add_argument("--key-variable", default="")
    parser.add_argument("--cache", type=Path, help="keep the replies here")
    parser.add_argument("--entailment", help="show the variations, which this model vets")
    given = parser.parse_args()
    read = {"korquad": korquad, "scifact": scifact}.get(given.data)
    documents = read(given.shared).documents if read else fm2(given.shared)
    documents = Random(0).sample(documents, len(documents))[: given.documents]
    model = LanguageModelSettings(model=given.model, url=given.url, key_variable=given.key_variable)
    settings = ClaimSettings(max_reply_tokens=64, per_document=given.per_document)
    started = time.process_time()
    with TemporaryDirectory() as scratch:
        cache = given.cache or Path(scratch)
        made = generate_claims(documents, settings, model, cache, KiwiAnalyser(), given.entailment)
    if given.entailment:
        made = variations(made)
    rejections = sum(map(Counter, made.rejections.values()), Counter())
    for claim in made.claims[:30]:
        print(f"{claim.evidence[0]}\n  {claim.question}\n  {claim.label}: {claim.text}")
    tried = len(made.claims) + rejections.total()
    print(f"{len(documents)} documents, {time.process_time() - started:.0f} CPU s")
    print(f"accepted {len(made.claims)} of {tried}: {Counter(c.label for c in made.claims)}")
    print(f"rejected: {dict(rejections.most_common())}")
    if len(made.claims) >= 200:
        print(f"claim-only accuracy: {100 * claim_only_accuracy(made.claims):.1f}")


if __name__ == "__main__":
    main()
