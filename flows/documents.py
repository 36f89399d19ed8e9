"""The stages that handle documents: index and claims."""

from prefect import flow

from flows.session import running
from tasks.documents import index_documents, make_claims


@flow(persist_result=False)
def index(home: str | None = None) -> None:
    """Bring the index up to date with the documents. Only new text is encoded."""
    with running(home) as run:
        index_documents(run)


@flow(persist_result=False)
def claims(home: str | None = None) -> None:
    """Generate true and false claims from each new or changed document."""
    with running(home) as run:
        make_claims(run)
