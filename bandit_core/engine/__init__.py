"""The compiled loops, and the splitting of runs into chunks. See docs/architecture.md."""
