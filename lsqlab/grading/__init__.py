"""Assignments, submissions, the sandbox, marks and learning platforms."""
