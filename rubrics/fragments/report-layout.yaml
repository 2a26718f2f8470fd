# The full report layout, worth 10 points. Use it with `- include: report-layout`.
# The checks with no points give remarks; give them points to make them count.
checks:
  - id: report-sections
    title: {en: The report has every section, id: Sistematika laporan lengkap}
    points: 10
    sections: [introduction, literature, methods, results, conclusion, bibliography]
    hint:
      en: Give each section a heading of its own, in the order listed.
      id: Beri setiap bagian judulnya sendiri, sesuai urutan di atas.

  - id: report-numbering
    title: {en: Numbering, id: Penomoran}
    points: 0
    numbering: [sections, figures]

  - id: report-captions
    title: {en: Figures are mentioned in the text, id: Gambar dirujuk dalam teks}
    points: 0
    captions: {mentioned: true}

  - id: report-citations
    title: {en: Citations and bibliography agree, id: Sitasi sesuai dengan daftar pustaka}
    points: 0
    citations: {at_least: 1}
