"""The sections of an analysis, one topic a module. `render.outline` puts them in order."""
