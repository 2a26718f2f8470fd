format: 1
title: {en: Seven classifiers compared, id: Perbandingan tujuh metode klasifikasi}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: breast_cancer, response: target}
    points: 4
  - id: split
    split: {train: 80%}
    points: 6
  - id: classifiers
    title: {en: Seven classifiers, id: Tujuh metode klasifikasi}
    fit: {model: [logistic, knn, svm, naive_bayes, tree, forest, network]}
    points: 14
  - id: standardised
    standardise: [knn, svm, network]
    points: 6
  - id: no-leak
    no_leak: true
    points: 6
  - id: test-metrics
    title: {en: Test metrics, id: Metrik pada data uji}
    show: {metrics: [accuracy, precision, recall, specificity, f1, auc], rows: test}
    points: 28
  - id: plot
    title: {en: ROC curves, id: Kurva ROC}
    plot: roc
    points: 6
  - include: written-result
  - id: discussion
    manual:
      en: Weighs the methods, and says why recall matters for a diagnosis
      id: Membandingkan metode dan menjelaskan pentingnya recall untuk diagnosis
    points: 15
