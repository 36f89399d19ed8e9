"""The models that serve: their baselines, and how a command or a step opens them."""
