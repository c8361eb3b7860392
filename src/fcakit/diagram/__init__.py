"""Line diagrams: what to show, where it goes, and the formats."""
