"""One module a file format. Each opens a file as a `Grid` and interprets no cell."""
