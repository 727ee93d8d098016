# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/cart.html"
  action: open
- step: I click "Remove" in the row "Pine bowl"
  action: click
  elements:
  - role: button
    names:
    - Remove
    tag: button
    type: submit
    page: /cart.html
    listed: true
    before: $9
    row: Pine bowl
    section: Cart
    place: 107 108 66 21
- step: I see "Cart"
  action: verify
  whole: true
