name: A mark changes the next run
tags: [local]
needs: [repair]
steps:
  - use: enter
  - I click "Run totals"
  - {then: I see "1 failed", timeout: 90s}
  - I click the link containing "Replay total"
  - the "Actual" contains "13"
  - I click "Mark this step's result"
  - I choose the radio containing "False fail"
  - I type "Delivery is no longer free" into "Note"
  - I click "Preview"
  - I see "Nothing has changed yet"
  - I see 'the "Total" shows "13"'
  - I click "Send the mark"
  - I see "The mark stands"
  - I click "Runs" in the "Main" navigation
  - I click "Run totals"
  - {then: I see "Verified", timeout: 90s}
