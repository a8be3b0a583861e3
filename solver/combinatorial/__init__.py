"""Games in which two players take turns, and see everything."""
