"""Text and tables that the command line and the console share."""
