"""Learning a board, storing what was learned, and reading single pictures of it."""
