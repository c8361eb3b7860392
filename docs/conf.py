"""Sphinx settings for the manual."""

project = "fcakit"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
# scikit-learn adds these methods, whose text links into its own manual.
autodoc_default_options = {"exclude-members": "set_score_request, set_fit_request"}
