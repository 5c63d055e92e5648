"""Key actions that several screens share."""
