"""A try's transcript: the kinds of its events, its turns and prompts, and where a value came from."""
