"""Timings. `make bench` and `make load` run them; docs/performance.md holds the figures."""
