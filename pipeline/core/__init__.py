"""What every other package needs: the clock, errors, reference tables and the home folder."""
