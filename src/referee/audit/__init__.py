"""Claims as an audit holds them, the code of its folder, and the results format."""
