"""Everything in hardware/ that is made from the pin map or from the OpenSCAD models."""
