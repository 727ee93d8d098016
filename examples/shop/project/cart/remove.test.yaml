name: Remove one product from the cart
role: shopper
locks: [demo-cart] # every browser signed in to the demo account sees the same cart
steps:
  - use: steps/empty-cart
  - use: steps/add-to-cart
    with: {product: Oak tray}
  - use: steps/add-to-cart
    with: {product: Seed tin}
  - when: I click the "Cart" link
  - then: I see 2 "Remove" buttons
  - when: I click "Remove" in the row "Oak tray"
  - then: I do not see "Oak tray"
  - and: the "Total" shows "$7.50"
after:
  - I open "/cart"
  - I click "Empty the cart"
