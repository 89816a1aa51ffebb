"""Running the product as a Windows program, under Wine."""
