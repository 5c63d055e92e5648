"""What every package needs: errors, endings, limits, files and records."""
