"""The Qdrant index and the run file."""
