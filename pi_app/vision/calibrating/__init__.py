"""The camera's side of the wizard: seeing that each step is done, and learning from it."""
