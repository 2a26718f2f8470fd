# The task: predict `label` from `ulasan` in synthetic_reviews.csv. Split 75:25, and learn TF-IDF from the
# training rows alone. Fit naive Bayes and an SVM, and show the test accuracy and macro F1 of both.
format: 1
title: {en: Classifying text, id: Klasifikasi teks}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: synthetic_reviews, response: label}
    points: 6
  - id: split
    split: {train: 75%}
    points: 8
  - id: models
    fit: {model: [naive_bayes, svm]}
    points: 14
  - id: no-leak
    no_leak: true
    points: 14
  - id: test-metrics
    title: {en: Test accuracy and macro F1, id: Akurasi dan F1 makro pada data uji}
    show: {metrics: [accuracy, f1], average: macro, rows: test}
    points: 22
  - id: true-metrics
    true_metrics: true
    points: 6
  - include: written-result
  - id: discussion
    manual:
      en: Explains TF-IDF, and why macro F1 suits uneven classes
      id: Menjelaskan TF-IDF dan alasan memakai F1 makro untuk kelas yang tidak seimbang
    points: 15
