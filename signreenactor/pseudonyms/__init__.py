"""Replacing the names of listed people, however they are spelt, and no other text."""

from signreenactor.pseudonyms.people import Person, Role
from signreenactor.pseudonyms.replacing import Pseudonyms, Replacement

__all__ = ["Person", "Pseudonyms", "Replacement", "Role"]
