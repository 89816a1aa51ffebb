"""Room values, the commands that change them and their log entries. No I/O."""
