"""The box decomposition of Bykova and Mongush (2017): listing boxes, and mining through them."""
