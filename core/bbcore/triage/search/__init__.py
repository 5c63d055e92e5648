"""Searching a run's transcripts, through an index that can always be built again."""
