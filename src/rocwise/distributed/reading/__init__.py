"""From frames and files to checked rows that stay on their cluster."""
