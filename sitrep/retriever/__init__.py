"""Finds the documents that bear on a question: DPR in FAISS, fused with BM25."""
