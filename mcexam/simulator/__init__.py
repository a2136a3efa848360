"""The handout's experiments, beside their exact answers. Importing it loads NumPy."""

from mcexam.simulator.request import prepare, simulate
from mcexam.simulator.result import Result, Simulation

__all__ = ["Result", "Simulation", "prepare", "simulate"]
