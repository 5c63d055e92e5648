"""Reading files: a module for each format, behind `formats` for recordings and `hypnograms` for stages."""
