"""The site: practice, the lab, students' sheets and the staff's pages, each a blueprint."""
