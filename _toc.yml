format: jb-book
root: book/index
parts:
  - caption: The course
    numbered: 2
    chapters:
      - glob: book/[0-9][0-9]-*
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/refresher
      - file: book/results
      - file: book/verification
      - file: book/progress
  - caption: The manual
    chapters:
      - file: docs/students
      - file: docs/notation
      - file: docs/verdicts
      - file: docs/regression
      - file: docs/derivations
      - file: docs/verify
      - file: docs/writing-exercises
      - file: docs/instructors
      - file: docs/publishing
      - file: docs/limits
      - file: docs/performance
      - file: docs/architecture
      - file: docs/api
