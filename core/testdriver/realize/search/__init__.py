"""Finding a way. It proposes and ranks; whether a write goes is for the gate to say."""
