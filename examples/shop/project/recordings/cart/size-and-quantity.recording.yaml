# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/"
  action: open
- step: I click "Linen apron"
  action: click
  elements:
  - role: link
    names:
    - Linen apron
    tag: a
    link: /products/linen-apron
    page: /
    listed: true
    before: Add to cart
    after: Textiles
    row: Textiles
    section: 10 products
    landmark: main
    place: 216 459 95 19
    others:
    - Add to cart
    - Glass jug
    - Oak tray
    - Copper pan
    - Seed tin
    - Blue mug
    - Terracotta pot
    - Price
    - White mug
    - Search
    - No thanks
    - Willow basket
    - Sign up
    - Sign in
    - Cart
    - Wool blanket
    - Contact
    - Products
    - Juniper Goods
- step: I select "Large" from "Size"
  action: select
  elements:
  - role: combobox
    names:
    - Size
    tag: select
    id: size
    page: /products/linen-apron
    field: size
    before: Size
    after: Quantity
    section: Linen apron
    landmark: main
    place: 208 272 416 34
    others:
    - Quantity
- step: I type "3" into "Quantity"
  action: type
  elements:
  - role: spinbutton
    names:
    - Quantity
    tag: input
    type: number
    id: quantity
    page: /products/linen-apron
    field: quantity
    before: Quantity
    after: Add to cart
    section: Linen apron
    landmark: main
    place: 208 338 416 37
    others:
    - Size
- step: I click "Add to cart"
  action: click
  elements:
  - role: button
    names:
    - Add to cart
    tag: button
    type: submit
    page: /products/linen-apron
    submits: /products/linen-apron
    before: Quantity
    section: Linen apron
    landmark: main
    place: 208 391 123 37
    others:
    - Sign up
    - Sign in
    - Cart
    - Contact
    - Products
    - Juniper Goods
- step: the "Items in cart" shows "3"
  action: verify
- step: I click the "Cart" link
  action: click
  elements:
  - role: link
    names:
    - Cart
    tag: a
    link: /cart
    page: /products/linen-apron
    before: Contact
    after: "3"
    section: Shop
    landmark: navigation
    place: 555 16 34 19
    others:
    - Contact
    - Products
    - Sign in
    - Sign up
    - Juniper Goods
    - Add to cart
- step: I see "Large" in the row "Linen apron"
  action: verify
  whole: true
- step: the "Total" shows "$87.00"
  action: verify
