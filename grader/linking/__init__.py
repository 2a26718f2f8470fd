"""Ties what a document says to what its run did: by value first, and by words only among equals."""
