tags: [red]
steps:
  - I open "/crash"
  - I see "Orders"
