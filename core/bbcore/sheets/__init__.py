"""A user's table of questions and answers, as instances."""
