"""The only part of the realizer that knows Playwright."""
