"""One clip from its file to its result."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "assets" / "example.mp4"
