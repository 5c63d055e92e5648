"""Datasets: their cards, fetching and adding them, and opening their recordings for tasks."""
