format: 1
title: {en: Clustering and PCA, id: Clustering dan PCA}
total: 100

checks:
  - id: runs
    runs: true
    points: 5
  - id: data
    data:
      set: iris
      response: Species
      features: [Sepal.Length, Sepal.Width, Petal.Length, Petal.Width]
    points: 4
  - id: kmeans
    title: {en: K-means, id: K-means}
    fit: {model: kmeans, k: 3, starts: {at_least: 25}}
    points: 6
  - id: ward
    title: {en: Ward clustering, id: Clustering hierarki Ward}
    fit: {model: hierarchical, linkage: ward, k: 3}
    points: 5
  - id: pca
    title: {en: PCA, id: PCA}
    fit: {model: pca}
    points: 4
  - id: standardised
    standardise: [kmeans, hierarchical, pca]
    points: 9
  - id: no-species
    title: {en: The species is left out, id: Spesies tidak dipakai}
    no_leak: true
    points: 5
  - id: kmeans-results
    title: {en: K-means results, id: Hasil k-means}
    show: {model: kmeans, metrics: [cluster_sizes, cluster_means, silhouette]}
    tolerance: {relative: 0.1%}
    points: 18
  - id: ward-sizes
    title: {en: Sizes of the Ward groups, id: Ukuran kelompok Ward}
    show: {model: hierarchical, metrics: cluster_sizes}
    points: 6
  - id: variance
    title: {en: Share of the variance, id: Proporsi keragaman}
    show: {model: pca, metrics: variance_share}
    tolerance: {relative: 0.1%}
    points: 7
  - id: elbow
    title: {en: Elbow plot, id: Grafik elbow}
    plot: elbow
    points: 6
  - include: written-result
  - id: discussion
    manual:
      en: Describes the clusters, and compares k-means with Ward
      id: Menjelaskan ciri tiap cluster dan membandingkan k-means dengan Ward
    points: 15
