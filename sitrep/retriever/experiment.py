"""DPR, and what each of its parts adds. Every row also shows BM25 and the fusion."""

from sitrep.training.systems import Method

METRICS = ("ndcg@10", "dense-ndcg@10", "bm25-ndcg@10", "recall@5")
METHODS = {
    "untrained": Method("Untrained encoder", {"fine_tune": False}),
    "in-batch": Method("DPR without hard negatives", {"hard_negatives": 0}),
    "two-encoders": Method("DPR with two encoders", {"shared_encoder": False}),
    "dpr": Method("DPR", {}),
}
