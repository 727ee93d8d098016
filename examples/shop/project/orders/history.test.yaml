name: Find an order in the history and download it
role: shopper
needs: [orders/checkout]
steps:
  - given: I open "/orders"
  - then: I see "$21.00" in the row "{{order}}"
  - when: I click "Download as CSV"
  - then: a file "orders.csv" is downloaded
