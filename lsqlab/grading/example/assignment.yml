format: 1
title: Problem set 1
roster: roster.csv        # optional: finds absent students and wrong identifiers
variants: 200             # sets of numbers for each question that has variables
questions:                # an exercise from the library or from exercises/, and its marks
  - normal-equations: 4
  - estimator-distribution: 5
  - prediction-variance: 2
  - own-line: 3
  - residual-function: 4
  - why-squares: 2
