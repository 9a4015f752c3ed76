"""Drawing the things on the table. Colours are blue, green, red, from 0 to 255."""
