"""Pictures of signing hands with known landmarks, drawn by our own renderer."""
