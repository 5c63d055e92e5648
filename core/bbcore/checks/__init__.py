"""The modes of the six units: for each, its options, what it asks of the parser, its scoring and its view."""
