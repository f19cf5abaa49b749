"""Benchmarks of the conditional distributions."""
