"""What happens: world and memory types, and pure functions over them. No I/O, no model."""
