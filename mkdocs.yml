site_name: rocwise
site_description: ROC analysis as an app, a command and a Python library
# The built site opens from a disk, and loads nothing from a network.
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 3
extra_css: [manual.css]
exclude_docs: "*.py"
hooks: [scripts/manual.py]
watch: [src]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight:
      noclasses: true
  - toc:
      # As on code hosts, so that one link serves both, in Japanese too.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options: {warnings: false}
            docstring_section_style: list
            extensions: ["scripts/manual.py:Docstrings"]
            filters: ["!^_"]
            inherited_members: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
# The pages are listed once, in docs/README.md, from which the hook makes the menu.
