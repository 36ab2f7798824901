"""The hosting of journalled entities, such as rooms, beside an engine's tables."""
