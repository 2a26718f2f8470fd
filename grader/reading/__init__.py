"""What a document says: its numbers with their labels, its code and its outline. No run is known here."""
