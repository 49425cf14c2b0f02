"""What a goal asks for, and what the words on a control mean."""
