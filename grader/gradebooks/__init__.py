"""Course systems' gradebooks, and filling them in."""
