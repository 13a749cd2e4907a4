"""Put rows in the order of their scores, and count along them."""
