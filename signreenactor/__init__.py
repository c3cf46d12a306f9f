"""Re-perform a sign language video with another signer."""
