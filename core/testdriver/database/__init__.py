"""`DatabaseWorld`: a reset and a record from nothing but the address of the database."""
