tags: [green]
steps:
  - I open "/note.html"
  - I click the "Save" button
  - I see "Note kept"
