"""Korean text: particles and tokenizers."""
