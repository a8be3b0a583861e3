"""Running long jobs: worker processes and progress bars."""
