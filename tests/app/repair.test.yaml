name: A red run is traced to its cause, repaired, and green next time
tags: [local]
steps:
  - use: enter
  - I click "Run saving"
  - {then: I see "1 failed", timeout: 90s}
  - I click the link containing "Replay save"
  - 'I see "Last good: step 1"'
  - 'I see "Failing: step 2"'
  - the "Cause" contains "Save"
  - I click "Repair this step"
  - I click the second link containing "Point to"
  - I click "Pin it"
  - I see "Saved for the next run"
  - I click "Runs" in the "Main" navigation
  - I click "Run saving"
  - {then: I see "Verified", timeout: 90s}
  - I see "Passing again"
  - I click "save"
  - I press "ArrowRight"
  - the "Chosen" contains "By a pin"
