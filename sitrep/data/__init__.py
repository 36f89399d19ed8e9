"""What every system takes: tables, documents and examples, and how they are split."""
