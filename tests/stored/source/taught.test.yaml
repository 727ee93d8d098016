tags: [green]
steps:
  - I open "/late.html"
  - I see "Report ready"
