"""Marking a class: from an exam's record and its responses to marks, a summary and feedback."""

from mcexam.gradebook.book import Gradebook, mark_class
from mcexam.gradebook.marks import Mark

__all__ = ["Gradebook", "Mark", "mark_class"]
