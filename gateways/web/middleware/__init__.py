"""The middleware that every HTTP request passes through."""
