format: 1
title: {en: Classification tree and kNN, id: Pohon klasifikasi dan kNN}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: iris, response: Species}
    points: 4
  - id: split
    split: {train: 105, stratified: true}
    points: 8
  - id: tree
    title: {en: A shallow tree, id: Pohon klasifikasi}
    fit: {model: tree, depth: {at_most: 3}}
    points: 5
  - id: knn
    title: {en: kNN with K = 5, id: kNN dengan K = 5}
    fit: {model: knn, k: 5}
    points: 5
  - id: standardised
    standardise: knn
    points: 5
  - id: no-leak
    no_leak: true
    points: 4
  - id: test-results
    title: {en: Test results, id: Hasil pada data uji}
    show: {metrics: [confusion_matrix, accuracy, recall], rows: test, per_class: true}
    points: 21
  - id: choose-k
    choose: {model: knn, setting: k, k: [3, 5, 7, 9]}
    points: 7
  - id: validation
    title: {en: Validation accuracy of each K, id: Akurasi validasi tiap K}
    show: {model: knn, k: [3, 5, 7, 9], metrics: accuracy, rows: validation}
    points: 6
  - id: plot
    title: {en: The tree or a confusion matrix, id: Gambar pohon atau confusion matrix}
    plot: [tree, confusion_matrix]
    points: 5
  - include: written-result
  - id: discussion
    manual:
      en: Compares the two methods, and says which species are confused
      id: Membandingkan kedua metode dan menjelaskan spesies yang tertukar
    points: 15
