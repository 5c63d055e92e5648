"""Having a model read transcripts, for the cause of each failure or the answer to a question."""
