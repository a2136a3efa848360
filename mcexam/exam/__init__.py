"""A whole exam: a paper for each student, on sheets or in Moodle, and its record."""

from mcexam.exam.record import Exam, load_exam

__all__ = ["Exam", "load_exam"]
