"""What a run did: its rows, models and measurements, and what went wrong. No word is read here."""
