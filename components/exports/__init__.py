"""What can be taken away: images, data, tables, a report and code."""
