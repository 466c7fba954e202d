"""What measures, proves and teaches: evals, bots, the state search, the benchmark and training."""
