"""From paths and files to scenarios: finding, loading, choosing and watching them."""
