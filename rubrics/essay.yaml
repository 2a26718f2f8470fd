# A theory paper with no code. The presentation is checked here; a person marks the content.
format: 1
title:
  en: Essay on neural networks and classification methods
  id: Makalah jaringan saraf tiruan dan metode klasifikasi

checks:
  - id: structure
    title: {en: Sections are in sequence, id: Bab dan subbab runtut}
    points: 6
    numbering: [sections]

  - id: figure-numbers
    title: {en: Figures are numbered in sequence, id: Nomor gambar berurutan}
    points: 4
    numbering: [figures]

  - id: captions
    title: {en: Figures have captions and are discussed, id: Gambar diberi keterangan dan dibahas}
    points: 6
    captions: {mentioned: true, at_least: 1}

  - id: bibliography
    title: {en: There is a bibliography, id: Ada daftar pustaka}
    points: 5
    sections: [bibliography]

  - id: citations
    title: {en: Citations and bibliography agree, id: Sitasi sesuai dengan daftar pustaka}
    points: 9
    citations: {at_least: 1}
    hint:
      en: Cite as (Author, year) or as [1], and list exactly the sources that you cite.
      id: Tulis sitasi sebagai (Penulis, tahun) atau [1], dan cantumkan hanya sumber yang disitasi.

  - id: neural-networks
    title: {en: Neural networks, id: Jaringan saraf tiruan}
    points: 30
    manual:
      en: The neuron, the usual architectures and how a network learns are explained correctly.
      id: Neuron, arsitektur yang umum, dan cara jaringan belajar dijelaskan dengan benar.

  - id: classification-methods
    title: {en: Classification methods, id: Metode klasifikasi}
    points: 30
    manual:
      en: Each method's idea, strengths and weaknesses are explained correctly.
      id: Gagasan, kelebihan, dan kekurangan setiap metode dijelaskan dengan benar.

  - id: writing
    title: {en: Writing, id: Penulisan}
    points: 10
    manual:
      en: The paper is clear, well ordered and in the writer's own words.
      id: Makalah ditulis dengan jelas, runtut, dan dengan kata-kata sendiri.
