# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/note.html"
  action: open
- step: I click the "Save" button
  action: click
  elements:
  - role: button
    names:
    - Save
    tag: button
    type: submit
    id: keep
    page: /note.html
    submits: /note.html
    before: Title
    section: Notes
    place: 223 80 46 21
  heals:
  - element: 0
    words: the "Save changes" button
    score: 1.0
    margin: 0.65
    by: rules
    round: 1
    to:
      role: button
      names:
      - Save changes
      tag: button
      type: submit
      id: keep
      page: /note.html
      submits: /note.html
      before: Title
      section: Notes
      place: 223 80 100 21
- step: I see "Note kept"
  action: verify
  whole: true
