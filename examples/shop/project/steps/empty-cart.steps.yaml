steps:
  - given: I open "/cart"
  - when: I click "Empty the cart"
  - then: I see "Your cart is empty"
