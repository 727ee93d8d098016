# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/"
  action: open
- step: I click the "Price" link
  action: click
  elements:
  - role: link
    names:
    - Price
    tag: a
    link: /?q=&sort=price
    page: /
    listed: true
    before: Category
    after: Buy
    row: Product
    section: 10 products
    landmark: main
    place: 761 284 45 19
    others:
    - Blue mug
    - Search
    - Add to cart
    - No thanks
    - Copper pan
    - Sign up
    - Sign in
    - Cart
    - Glass jug
    - Contact
    - Products
    - Juniper Goods
    - Linen apron
    - Oak tray
    - Seed tin
    - Terracotta pot
    - White mug
    - Willow basket
    - Wool blanket
- step: the "Price" column is sorted ascending
  action: verify
- step: I click the "Price" link
  action: click
  elements:
  - role: link
    names:
    - Price
    tag: a
    link: /?q=&sort=price-descending
    page: /
    listed: true
    before: Category
    after: Buy
    row: Product
    section: 10 products
    landmark: main
    place: 747 284 60 19
    others:
    - Seed tin
    - Search
    - Add to cart
    - No thanks
    - Terracotta pot
    - Sign up
    - Sign in
    - Cart
    - White mug
    - Contact
    - Products
    - Juniper Goods
    - Blue mug
    - Glass jug
    - Linen apron
    - Oak tray
    - Willow basket
    - Copper pan
    - Wool blanket
- step: the "Price" column is sorted descending
  action: verify
