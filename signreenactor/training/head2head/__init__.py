"""Training the paper's renderer."""
