"""A file for each method. Extractive ones score sentences, and abstractive ones draft them."""
