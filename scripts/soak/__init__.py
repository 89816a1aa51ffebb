"""Long runs against real servers on loopback, which fail if anything acknowledged is lost."""
