"""Whether a run is going well: counts for each arm, the cost and the time still to come, and notifications."""
