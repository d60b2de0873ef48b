"""The small experiments behind the lesson. Their seeds and sizes are fixed."""
