"""From publishers and users' files to the raw archive, and from there to typed rows."""
