"""Pairs of submissions that are unusually alike, for the assistant's eyes only."""
