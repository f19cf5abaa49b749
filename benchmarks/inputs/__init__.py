"""Benchmarks of reading tables and visits."""
