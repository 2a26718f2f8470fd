# The task: set aside the last 12 months of synthetic_power.csv. Forecast them with a naive baseline, and with
# ARIMA or Holt-Winters. Show the test MAE and RMSE of both, and plot the forecast beside the series.
format: 1
title: {en: Forecasting, id: Peramalan}
total: 100
recognise: synthetic_power

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data: {set: synthetic_power, response: mwh}
    points: 5
  - id: split
    time_split: {test: 12}
    points: 16
  - id: baseline
    title: {en: A naive baseline, id: Pembanding naif}
    fit: {model: naive}
    points: 7
  - id: model
    title: {en: ARIMA or Holt-Winters, id: ARIMA atau Holt-Winters}
    fit: {model: [arima, smoothing], at_least: 1}
    points: 10
  - id: test-metrics
    title: {en: Test errors, id: Galat pada data uji}
    show: {metrics: [mae, rmse], rows: test}
    points: 18
  - id: true-metrics
    true_metrics: true
    points: 6
  - id: plot
    title: {en: The forecast is plotted, id: Grafik ramalan}
    plot: forecast
    points: 8
  - include: written-result
  - id: discussion
    manual:
      en: Describes the trend and the season, and weighs the model against the baseline
      id: Menjelaskan tren dan pola musiman, serta membandingkan model dengan pembandingnya
    points: 15
