"""Claims about the members of classes of functions, maps and sets on R^d, and about methods that use them."""
