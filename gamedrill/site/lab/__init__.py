"""Methods that a student can walk through a step at a time, making each step herself if she likes."""
