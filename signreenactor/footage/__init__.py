"""An actor's recording: checking it, and turning it into a training cache."""
