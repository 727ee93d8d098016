steps:
  - given: I open "/"
  - when: I click "Add to cart" in the row "{{product}}"
  - then: I see "Added {{product}} to your cart"
