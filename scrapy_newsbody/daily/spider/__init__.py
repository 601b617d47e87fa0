"""The news spider: it finds the stories of many sites, and leaves their text to the pipeline."""
