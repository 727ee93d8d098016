# What people have taught Reprise about this test. Commit it.
version: 1
lessons:
- id: 2d78092b10
  kind: hint
  step: I see "Report ready"
  by: ann
  run: 20270102-073751-tqyktl
  first: I click "Prepare"
