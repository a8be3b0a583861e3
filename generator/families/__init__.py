"""One folder for each topic, and in it one module for each family."""

# In the order of a course.
TOPICS = {
    "dominance": "Dominance",
    "equilibrium": "Equilibrium",
    "mixing": "Zero-sum games and mixing",
    "trees": "Trees",
    "turns": "Games with turns",
    "people": "Games with people",
    "crowds": "Chance and crowds",
    "advanced": "Advanced",
}
