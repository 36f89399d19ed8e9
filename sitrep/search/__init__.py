"""An index of documents, searched by BM25 and by the encoders that the retriever trains."""
