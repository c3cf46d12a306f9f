"""Control of the identity in a signer's movement, for motion capture and for tracked video."""
