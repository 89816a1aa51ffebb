"""A guest's screens: each draws itself as elements, and says what their controls do."""
