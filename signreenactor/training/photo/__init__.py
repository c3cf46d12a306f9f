"""Make a target from one photo: a built-in's body, with the head of the person in it."""
