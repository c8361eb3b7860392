"""Mining concepts, one lectic range at a time."""
