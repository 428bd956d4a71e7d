"""Measurements. Each runs as `python -m benchmarks.NAME`; docs/ has their figures."""
