"""The job queue, its limits, and the server."""
