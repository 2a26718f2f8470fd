format: 1
title: {en: Any lab, id: Praktikum umum}
total: 100

checks:
  - id: runs
    runs: true
    points: 20
  - id: no-leak
    no_leak: true
    points: 15
  - id: true-metrics
    true_metrics: true
    points: 25
  - include: written-result
  - id: discussion
    manual:
      en: The method suits the question, and the results are interpreted
      id: Metode sesuai dengan pertanyaan dan hasilnya diinterpretasikan
    points: 30
