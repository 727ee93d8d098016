# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/orders"
  action: open
- step: I see "$21.00" in the row "{{order}}"
  action: verify
  whole: true
- step: I click "Download as CSV"
  action: click
  elements:
  - role: link
    names:
    - Download as CSV
    tag: a
    link: /orders.csv
    page: /orders
    before: Your orders
    after: Order
    section: Your orders
    landmark: main
    place: 208 140 140 19
    others:
    - Sign out
    - Orders
    - Cart
    - "{{order}}"
    - Contact
    - Products
    - Juniper Goods
- step: a file "orders.csv" is downloaded
  action: verify
