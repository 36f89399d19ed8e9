"""From a snapshot to what serves: training plans, evaluations, baselines and indexes."""
