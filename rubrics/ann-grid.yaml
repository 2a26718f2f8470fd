format: 1
title: {en: Neural networks for regression, id: Jaringan saraf tiruan untuk regresi}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: friedman1, rows: 200, noise: 1}
    points: 5
  - id: split
    split: {train: 80%}
    points: 6
  - id: networks
    title: {en: Six networks, id: Enam jaringan}
    fit: {model: network, neurons: [10, 20, 30], iterations: [250, 500], layers: {at_most: 1}}
    points: 12
  - id: no-leak
    no_leak: true
    points: 4
  - id: training-mse
    title: {en: Training MSE, id: MSE pada data latih}
    show: {metrics: mse, rows: train}
    tolerance: {relative: 0.1%}
    points: 6
  - id: test-metrics
    title: {en: Test metrics, id: Metrik pada data uji}
    show: {metrics: [mse, rmse, mae, mape, r2], rows: test}
    tolerance: {relative: 0.1%}
    points: 18
  - id: importance
    title: {en: Variable importance of the best model, id: Kepentingan variabel pada model terbaik}
    show: {metrics: importance, best_by: mse}
    points: 5
  - id: plot
    title: {en: Actual against predicted, id: Grafik aktual versus prediksi}
    plot: actual_vs_predicted
    points: 5
  - id: best
    best: {by: mse}
    points: 4
  - include: written-result
  - include: report-layout
  - id: discussion
    manual:
      en: Explains how the neurons and iterations changed the training and test error
      id: Menjelaskan pengaruh jumlah neuron dan iterasi terhadap galat latih dan galat uji
    points: 10
