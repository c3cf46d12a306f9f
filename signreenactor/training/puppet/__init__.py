"""Fitting the puppet to an actor, and teaching its refiner."""
