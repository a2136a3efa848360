"""The maths tree in each notation."""
