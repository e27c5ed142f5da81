"""`zar resolve`: from files and folders to a stream of results."""
