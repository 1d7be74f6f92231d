"""Measures target profiles against the runtimes that they describe."""
