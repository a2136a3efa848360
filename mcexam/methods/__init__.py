"""The engine: the handout's formulas and algorithms, on any number type, with no prose."""
