# The task: predict `terlambat` in synthetic_students.csv. Drop the duplicate rows; `id` is no feature.
# Split 80:20. Fill the gaps, encode the categories and scale, learning from the training rows alone.
# Fit a logistic regression and a random forest, and show the test accuracy, recall and F1 of both.
format: 1
title: {en: Messy data, id: Data yang belum bersih}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: synthetic_students, response: terlambat, without: id, distinct: true}
    points: 10
  - id: split
    split: {train: 80%}
    points: 6
  - id: models
    fit: {model: [logistic, forest]}
    points: 12
  - id: scaled
    scale: logistic
    points: 6
  - id: no-leak
    no_leak: true
    points: 12
  - id: test-metrics
    title: {en: Test metrics, id: Metrik pada data uji}
    show: {metrics: [accuracy, recall, f1], rows: test}
    points: 18
  - id: true-metrics
    true_metrics: true
    points: 6
  - include: written-result
  - id: discussion
    manual:
      en: Says what was wrong with the data, and why each repair suits it
      id: Menjelaskan masalah pada data dan alasan setiap perbaikannya
    points: 15
