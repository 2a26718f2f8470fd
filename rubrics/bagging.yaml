format: 1
title: {en: Bagging, id: Bagging}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: friedman1, rows: 500, noise: 1}
    points: 5
  - id: split
    split: {train: 70%}
    points: 6
  - id: baseline
    title: {en: One tree as a baseline, id: Pohon tunggal sebagai pembanding}
    fit: {model: tree}
    points: 4
  - id: ensembles
    title: {en: Three ensembles, id: Tiga model bagging}
    fit: {model: bagging, trees: [25, 50, 100]}
    points: 9
  - id: no-leak
    no_leak: true
    points: 3
  - id: test-metrics
    title: {en: Test metrics, id: Metrik pada data uji}
    show: {metrics: [mse, rmse, mae, r2], rows: test}
    tolerance: {relative: 0.1%}
    points: 20
  - id: out-of-bag
    title: {en: Out-of-bag RMSE, id: RMSE out-of-bag}
    show: {model: bagging, metrics: rmse, rows: oob}
    tolerance: {relative: 0.2%}
    points: 9
  - id: plot
    title: {en: Actual against predicted, id: Grafik aktual versus prediksi}
    plot: actual_vs_predicted
    points: 5
  - id: best
    best: {model: bagging, by: rmse}
    points: 4
  - include: written-result
  - include: report-layout
  - id: discussion
    manual:
      en: Explains what adding trees did to the error
      id: Menjelaskan pengaruh penambahan pohon terhadap galat
    points: 10
