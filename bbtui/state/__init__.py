"""What the screens of a run share in memory, and how it is saved."""
