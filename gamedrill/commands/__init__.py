"""What each command does, apart from its arguments and what it prints."""
