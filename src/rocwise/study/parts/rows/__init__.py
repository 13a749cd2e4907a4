"""Which rows and classes a study is about, and what they are called."""
