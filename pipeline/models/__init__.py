"""Pure numerics behind one interface: history in, goal rates out."""
