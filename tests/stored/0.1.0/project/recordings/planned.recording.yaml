# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/cart.html"
  action: open
- step: I remove the oak tray from the cart
  action: model
  plan:
  - step: I click the "Remove" button in the row "Oak tray"
    action: click
    elements:
    - role: button
      names:
      - Remove
      tag: button
      type: submit
      page: /cart.html
      listed: true
      before: $12
      after: Pine bowl
      row: Oak tray
      section: Cart
      place: 107 83 66 21
- step: I see "Oak tray removed"
  action: verify
  whole: true
