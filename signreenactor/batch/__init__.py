"""Many clips: each isolated in a worker, resumable, and listed in a summary table."""
