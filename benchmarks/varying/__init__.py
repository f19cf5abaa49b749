"""Benchmarks of the varying-coefficient models."""
