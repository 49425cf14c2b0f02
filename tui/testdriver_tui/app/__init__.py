"""The terminal app."""

import os

# A key is drawn over two or three frames, which at Textual's usual 60 a second can be felt.
os.environ.setdefault("TEXTUAL_FPS", "240")
