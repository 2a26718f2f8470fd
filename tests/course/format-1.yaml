# A rubric in format 1, as courses have it stored. Every later version must read it the same: do not edit it.
format: 1
title: {en: Neighbours, id: Tetangga}
total: 20
recognise: tetangga
limits: {seconds: 300, memory_mb: 2048}
deadline: {due: 15 Maret 2030 23.59, timezone: WIB, grace: 15 minutes, per_day: 10%}
checks:
  - {id: runs, runs: yes, points: 0}
  - {id: data, data: {set: iris, response: Species}, points: 2}
  - {id: split, split: {train: 70%, stratified: true}, points: 3}
  - id: models
    fit: {model: KNN, k: [3, 5]}
    points: 2,5
    partial: false
  - {id: tree, fit: {model: tree, depth: {at_most: 3}}, points: 2.5, hidden: true}
  - id: results
    show: {metrics: [Accuracy, confusion matrix], rows: test}
    tolerance: 0,5%
    hint: Use the test rows.
    points: 6
  - {id: discussion, manual: Compares the models, group: results, points: 4}
