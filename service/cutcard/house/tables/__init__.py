"""Tables: rules that never change, and limits that may."""
