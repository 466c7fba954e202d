"""Language and embedding models, behind langchain-core interfaces, and their files."""
