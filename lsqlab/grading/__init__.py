"""Setting an assignment, and marking a class.

`release` turns an `assignment` into a `handout`, whose `paper` shows each student their numbers.
`batch` marks what comes back: `archive` lists the files, `work` finds the answers in each, and
`students` decides whose they are. `marking` gives the `marks`, `running` code in the `sandbox`.
Out come `feedback`, the `report`, the `review` sheet and the filled `gradebook`.
"""
