format: 1
title: {en: Simple linear regression, id: Regresi linear sederhana}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: mtcars, response: mpg, features: wt}
    points: 5
  - id: split
    split: {train: 24}
    points: 8
  - id: fit
    fit: {model: linear}
    points: 7
  - id: no-leak
    no_leak: true
    points: 2
  - id: coefficients
    title: {en: Both coefficients, id: Kedua koefisien}
    show: {metrics: [intercept, slope]}
    tolerance: {relative: 0.1%}
    points: 10
  - id: training-r2
    title: {en: Training R², id: R² pada data latih}
    show: {metrics: r2, rows: train}
    tolerance: {relative: 0.1%}
    points: 6
  - id: test-errors
    title: {en: Test errors, id: Galat pada data uji}
    show: {metrics: [mae, rmse], rows: test}
    tolerance: {relative: 0.1%}
    points: 14
  - id: interval
    title: {en: Prediction interval at wt = 3, id: Interval prediksi pada wt = 3}
    show: {metrics: prediction_interval, at: 3, level: 95%}
    tolerance: {relative: 0.1%}
    points: 10
  - id: plot
    title: {en: The fitted line, id: Grafik garis regresi}
    plot: fitted_line
    points: 8
  - include: written-result
  - id: discussion
    manual:
      en: Interprets the slope, the test error and the interval
      id: Menginterpretasikan koefisien, galat uji, dan interval prediksi
    points: 15
