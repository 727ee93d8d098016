tags: [red]
steps:
  - I open "/old-page"
  - I see "Archive"
