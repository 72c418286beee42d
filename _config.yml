title: Least squares, verified
author: The lsqlab authors
copyright: "2027"
exclude_patterns: [.git, .venv, node_modules]

# The stored outputs are the source: the tests run the notebooks, and the build does not.
execute:
  execute_notebooks: "off"
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  use_jupyterbook_latex: false
  latex_engine: xelatex
  latex_documents:
    targetname: lsqlab.tex

sphinx:
  extra_extensions: [sphinx.ext.autodoc, lsqlab.site.extension]
  recursive_update: true
  config:
    language: en
    include_patterns: [book/*, docs/*]
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    default_role: code
    autodoc_member_order: bysource
    autodoc_typehints: none
    add_module_names: false
    toc_object_entries: false
    html_use_index: false
    html_domain_indices: false
    numfig_format: {figure: Figure %s}
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []
      back_to_top_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
