"""The joint morphological analyser and dependency parser."""
