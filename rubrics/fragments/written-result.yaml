# What every lab's text must do, worth 10 points. Use it with `- include: written-result`.
checks:
  - id: numbers-in-text
    claims: true
    points: 6
  - id: conclusion
    conclusion: true
    points: 4
