"""On the import path of each Python that a session starts."""
