"""Pure functions: results in, a `Chart` out, and a chart in, a figure out."""
