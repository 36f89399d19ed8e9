"""IVF against flat search at a million synthetic vectors, for real queries.

The vectors are made from SciFact's passage vectors, cut to their 128 main axes. Each is a random
point between one passage and one of its 50 nearest, plus noise with the passages' own covariance.
The queries are the vectors of SciFact's 300 dev claims.
"""

import time
from pathlib import Path

import faiss
import numpy as np
from command_line import options
from retriever_data import scifact

from sitrep.search.fusion import DENSE_DEPTH
from sitrep.search.vectors import VectorIndex

SIZE, WIDTH, BLOCK, NOISE = 1_000_000, 128, 50_000, 0.5


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def prepare(shared: Path, source: Path, work: Path) -> None:
    from sitrep.search.towers import Tower

    stored = faiss.read_index(str(source / "dense/vectors.faiss"))
    real = stored.index.reconstruct_n()
    axes = np.linalg.eigh(real.T @ real)[1][:, -WIDTH:]
    real, random = unit(real @ axes), np.random.default_rng(0)
    neighbours = faiss.knn(real, real, 51, faiss.METRIC_INNER_PRODUCT)[1][:, 1:]
    spread = np.linalg.cholesky(np.cov(real.T)).T.astype(np.float32)
    index = VectorIndex.empty(WIDTH)
    for start in range(0, SIZE, BLOCK):
        one, share = random.integers(len(real), size=BLOCK), random.random((BLOCK, 1), np.float32)
        other = neighbours[one, random.integers(50, size=BLOCK)]
        noise = random.standard_normal((BLOCK, WIDTH), np.float32) @ spread
        mixed = share * real[one] + (1 - share) * real[other] + NOISE * noise
        index.add(np.arange(start, start + BLOCK), unit(mixed))
    work.mkdir(parents=True, exist_ok=True)
    index.save(work / "flat.faiss")
    started = time.process_time()
    index.arrange()
    print(f"turning to IVF: {time.process_time() - started:.0f} CPU s")
    index.save(work / "ivf.faiss")
    claims = [example.input for example in scifact(shared).test]
    np.save(work / "queries.npy", unit(Tower.load(source / "dense/question").encode(claims) @ axes))


def milliseconds(index: VectorIndex, batches: list[np.ndarray], top: int) -> float:
    started = time.perf_counter()
    for batch in batches:
        index.search(batch, top)
    return 1000 * (time.perf_counter() - started) / sum(map(len, batches))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--index", type=Path, required=True, help="an index of SciFact abstracts")
    parser.add_argument("--work", type=Path, required=True, help="keeps 1 GB for the next run")
    given = parser.parse_args()
    if not (given.work / "queries.npy").exists():
        prepare(given.shared, given.index, given.work)
    faiss.omp_set_num_threads(1)
    # Flat search is at its best when a batch goes through a matrix product.
    faiss.cvar.distance_compute_blas_threshold = 20 * WIDTH
    queries = np.load(given.work / "queries.npy")
    flat, ivf = (VectorIndex.load(given.work / f"{name}.faiss") for name in ("flat", "ivf"))
    found, wanted = (index.search(queries, 10)[1] for index in (ivf, flat))
    print(f"recall@10: {np.mean([*map(np.isin, found, wanted)]):.3f}")
    for name, batches in (("one at a time", list(queries[:100, None])), ("300 at once", [queries])):
        slow, fast = (milliseconds(index, batches, DENSE_DEPTH) for index in (flat, ivf))
        print(f"{name}: flat {slow:.2f} ms, IVF {fast:.2f} ms a query, {slow / fast:.1f} times")


if __name__ == "__main__":
    main()
