"""Fitting the puppet to an actor, and training its refiner."""
