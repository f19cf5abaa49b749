"""Benchmarks of confidence bands and tests of fit."""
