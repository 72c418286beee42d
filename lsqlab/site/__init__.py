"""The book: its Sphinx extension, the page's script, and the commands that build and serve it.

`bridge` and `interactive` also run in the reader's browser, so nothing is imported here.
"""
