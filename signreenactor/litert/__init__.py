"""Networks on the CPU without torch: LiteRT's graphs, built or edited in memory, and run."""
