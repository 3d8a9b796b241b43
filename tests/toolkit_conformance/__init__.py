"""Holds the pictures that Shears prepares against the code of Paddle's toolkits."""
