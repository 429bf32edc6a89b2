"""Charts: one layout, drawn as SVG or as a native Office chart."""
