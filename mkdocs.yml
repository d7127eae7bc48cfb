# pip install ".[docs]" && mkdocs serve
site_name: lexanchor
strict: true
use_directory_urls: false  # so that the site can be read from a folder
exclude_docs: site.py
hooks: [docs/site.py]
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another host
validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            heading_level: 2
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            members_order: source
            filters: ["!^_"]
