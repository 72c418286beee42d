format: 1
title: Problem set 1
roster: roster.csv        # optional: finds absent students and wrong identifiers
variants: 200             # sets of numbers for each question that has variables
questions:                # an exercise from the library or from exercises/, and its marks
  - normal-equations: 5
  - estimator-distribution: 8
  - prediction-variance: 2
  - own-line: 3
  - residual-function: 5
  - why-squares: 2
