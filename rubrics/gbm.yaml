format: 1
title: {en: Gradient boosting, id: Gradient boosting}
total: 100
limits: {seconds: 600}

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: friedman1, rows: 1000, noise: 1}
    points: 5
  - id: split
    split: {train: 80%}
    points: 6
  - id: boosting
    title: {en: Three learning rates, id: Tiga nilai learning rate}
    fit:
      model: boosting
      rate: [0.01, 0.05, 0.1]
      depth: {at_least: 2, at_most: 2}  # a tree of three leaves has this depth too
    points: 9
  - id: cross-validation
    choose: {model: boosting, setting: trees, folds: 5}
    points: 9
  - id: no-leak
    no_leak: true
    points: 2
  - id: trees
    title: {en: The chosen numbers of trees, id: Jumlah pohon optimal}
    show: {metrics: trees, rows: test}
    points: 4
  - id: test-metrics
    title: {en: Test metrics, id: Metrik pada data uji}
    show: {metrics: [mse, rmse, mae, r2], rows: test}
    tolerance: {relative: 0.1%}
    points: 16
  - id: importance
    title: {en: Variable importance of the best model, id: Kepentingan variabel pada model terbaik}
    show: {metrics: importance, best_by: rmse}
    points: 5
  - id: plot
    title: {en: Actual against predicted, id: Grafik aktual versus prediksi}
    plot: actual_vs_predicted
    points: 5
  - id: best
    best: {by: rmse}
    points: 4
  - include: written-result
  - include: report-layout
  - id: discussion
    manual:
      en: Explains how the learning rate and the number of trees trade off
      id: Menjelaskan hubungan learning rate dengan jumlah pohon
    points: 10
