# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/sign-up"
  action: open
- step: I type "Ines Duarte" into the "Full name" field
  action: type
  elements:
  - role: textbox
    names:
    - Full name
    tag: input
    type: text
    id: name
    page: /sign-up
    field: name
    before: Full name
    after: Email
    section: Create an account
    landmark: main
    place: 208 164 416 37
    others:
    - Email
    - Password
- step: I type "ines-{{unique}}@example.test" into the "Email" field
  action: type
  elements:
  - role: textbox
    names:
    - Email
    tag: input
    type: email
    id: email
    page: /sign-up
    field: email
    before: Email
    after: Password
    section: Create an account
    landmark: main
    place: 208 233 416 37
    others:
    - Full name
    - Password
- step: I type "{{secret.password}}" into the "Password" field
  action: type
  elements:
  - role: textbox
    names:
    - Password
    tag: input
    type: password
    id: password
    page: /sign-up
    field: password
    before: Password
    after: At least 8 characters. This is a demo, so do not use a real one.
    section: Create an account
    landmark: main
    place: 208 302 416 37
    others:
    - Email
    - Full name
- step: I click "Create account"
  action: click
  elements:
  - role: button
    names:
    - Create account
    tag: button
    type: submit
    page: /sign-up
    submits: /sign-up
    before: At least 8 characters. This is a demo, so do not use a real one.
    section: Create an account
    landmark: main
    place: 208 399 156 37
    others:
    - Sign up
    - Sign in
    - Cart
    - Contact
    - Products
    - Juniper Goods
- step: I see "Signed in as Ines Duarte"
  action: verify
  whole: true
- step: I click "Sign out"
  action: click
  elements:
  - role: button
    names:
    - Sign out
    tag: button
    type: submit
    page: /
    classes: quiet
    submits: /sign-out
    before: Orders
    after: Products
    section: Account
    landmark: navigation
    place: 980 12 92 31
    others:
    - Orders
    - Search
    - Cart
    - Contact
    - Products
    - Juniper Goods
    - Price
    - Blue mug
    - Add to cart
    - Copper pan
    - Glass jug
    - Linen apron
    - Oak tray
    - Seed tin
    - Terracotta pot
    - White mug
    - Willow basket
    - Wool blanket
- step: I see the "Sign in" link
  action: verify
