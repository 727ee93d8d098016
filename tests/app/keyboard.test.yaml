name: A replay works from the keyboard
tags: [local]
needs: [mark]
steps:
  - use: enter
  - I open "/runs/last/replay?test=total"
  - I press "Tab"
  - I see the "Skip to the content" link
  - I press "Enter"
  - the URL contains "#main"
  - I press "ArrowRight"
  - I see the heading containing "Step 2"
  - I press "ArrowLeft"
  - I see the heading containing "Step 1"
  - I press "Enter" in the "Play" button
  - I see the heading containing "Step 2"
  - I press "Enter" in the "Page" link
  - the "Text" contains "Total"
  - I press "Enter" in "Mark this step's result"
  - I see the "Send the mark" button
