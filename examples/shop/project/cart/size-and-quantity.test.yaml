name: Choose a size and a quantity
steps:
  - given: I open "/"
  - when: I click "Linen apron"
  - and: I select "Large" from "Size"
  - and: I type "3" into "Quantity"
  - and: I click "Add to cart"
  - then: the "Items in cart" shows "3"
  - when: I click the "Cart" link
  - then: I see "Large" in the row "Linen apron"
  - and: the "Total" shows "$87.00"
