"""Every feature through every interface, against stock Holistic and the paper's renderer."""
