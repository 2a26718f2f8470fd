"""What a report's sentences state, before anything is known of whether it is true."""
