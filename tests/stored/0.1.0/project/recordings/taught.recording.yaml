# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/late.html"
  action: open
- step: I see "Report ready"
  action: verify
  whole: true
