format: jb-book
root: book/index
parts:
  - caption: The course
    numbered: 2
    chapters:
      - glob: book/[0-9][0-9]-*
  - caption: Reference
    chapters:
      - glob: book/notatio[n]
      - glob: book/refreshe[r]
      - file: book/results
      - file: book/verification
      - file: book/progress
  - caption: The manual
    chapters:
      - glob: docs/*
