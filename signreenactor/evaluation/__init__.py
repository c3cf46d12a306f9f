"""Scoring a target on footage of its actor that it was not trained on."""
