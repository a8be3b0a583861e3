"""From the files that a TA has to each student's answers. Every file and row is accounted for."""
