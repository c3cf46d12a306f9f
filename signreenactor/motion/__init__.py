"""The types that every stage shares, and the names of the landmarks. Needs only numpy."""
