"""Benchmarks of the periodic family."""
