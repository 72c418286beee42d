"""The derivations, in the order of the course. Each function returns a `Derivation`."""
