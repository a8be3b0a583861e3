"""Exports to course systems: quizzes for Moodle and Canvas, and an autograder for Gradescope."""
