name: Check out with one item
tags: [critical]
priority: critical
role: shopper
locks: [demo-cart]
steps:
  - use: steps/empty-cart
  - use: steps/add-to-cart
    with: {product: Blue mug}
  - when: I click the "Cart" link
  - and: I click "Check out"
  - then: the "Full name" field has the value "Dana Moreau"
  - use: steps/fill-address
    with: {city: Lyon, country: France}
  - when: I check "Express"
  - and: I click "Place order"
  - then: I see "Thank you, Dana Moreau"
  - and: the "Address" shows "12 Mill Lane, Lyon, France"
  - and: the "Total" shows "$21.00"
  - and: I remember "Order number" as "order"
after:
  - I open "/cart"
  - I click "Empty the cart"
