"""The steps over documents: their index, and claims made from them."""

from tasks.on_device import on_device
from tasks.step import step
from warehouse.datasets.claims import Tally, due_documents, generate_due
from warehouse.models.indexes import current_corpus, index_of, needs_encoder, serving_retriever
from warehouse.store.runs import Run


@step
def index_documents(run: Run) -> None:
    """With the champion's encoder, whatever the gate said of tonight's."""
    corpus, retriever_id = current_corpus(run.records), serving_retriever(run.records)
    if not corpus.facts["size"]:
        return run.step("index", "skipped", "There is no document.")
    if needs_encoder(corpus, retriever_id):
        index, is_new = on_device(run.workspace, index_of, corpus, retriever_id)
    else:
        index, is_new = index_of(corpus, retriever_id)
    counts = ", ".join(f"{count} {what}" for what, count in index.facts["counts"].items())
    reason = f"By {retriever_id or 'BM25 alone, as no retriever is released'}: {counts}."
    if superseded := corpus.facts["superseded"]:
        reason += f" {superseded} documents are superseded by a later file with the same doc_id."
    return run.step("index", "ran" if is_new else "skipped", reason)


@step
def make_claims(run: Run) -> None:
    is_due = due_documents(run.records)
    tally = on_device(run.workspace, generate_due, run.records) if is_due else Tally()
    if not tally.documents and not tally.unfinished:
        return run.step("claims", "skipped", "There is no new document.")
    reason = f"{tally.claims} claims from {tally.documents} documents."
    if tally.rejections:
        reason += f" Rejected: {', '.join(f'{n} {why}' for why, n in tally.rejections)}."
    if tally.unfinished:
        reason += f" {tally.unfinished} documents wait for the next run. {tally.stopped}"
    return run.step("claims", "ran", reason)
