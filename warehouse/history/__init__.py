"""The history page: what the warehouse holds, as one HTML file."""
