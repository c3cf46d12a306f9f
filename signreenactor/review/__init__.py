"""What a signer should check before sharing a result."""
