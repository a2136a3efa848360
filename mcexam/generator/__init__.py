"""New exercises that are sound, doable by hand, telling and fair."""

from mcexam.generator.identity import code, fingerprint
from mcexam.generator.kinds import DIFFICULTIES, KINDS
from mcexam.generator.recipe import MAX_COUNT, Recipe, generate, new_seed

__all__ = [
    "DIFFICULTIES",
    "KINDS",
    "MAX_COUNT",
    "Recipe",
    "code",
    "fingerprint",
    "generate",
    "new_seed",
]
