"""The interface that games implement, and the code that loads and runs their rules."""
