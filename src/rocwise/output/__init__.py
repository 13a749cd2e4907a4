"""Results as text, JSON, figures and pages. Renderers compute no statistics."""
