"""From landmarks in the target's picture to pixels."""
