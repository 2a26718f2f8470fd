format: 1
title: {en: Association rules, id: Aturan asosiasi}
total: 100

checks:
  - id: runs
    runs: true
    points: 10
  - id: data
    data: {set: transaksi}
    points: 10
  - id: one-rule
    title: {en: Roti → Susu, id: Roti → Susu}
    rules: {rule: Roti -> Susu}
    points: 27
  - id: all-rules
    title: {en: Every rule that passes, id: Semua aturan yang lolos}
    rules: {support: 0.25, confidence: 0.55}
    points: 28
  - include: written-result
  - id: discussion
    manual:
      en: Explains what the support, confidence and lift say about the baskets
      id: Menjelaskan arti support, confidence, dan lift pada transaksi ini
    points: 15
