# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/sign-in"
  action: open
- step: I type "{{email}}" into the "Email" field
  action: type
  elements:
  - role: textbox
    names:
    - Email
    tag: input
    type: email
    id: email
    page: /sign-in
    field: email
    before: Email
    after: Password
    section: Welcome back
    landmark: main
    place: 208 164 416 37
    others:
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
    page: /sign-in
    field: password
    before: Password
    after: Sign in
    section: Welcome back
    landmark: main
    place: 208 233 416 37
    others:
    - Email
- step: I click the "Sign in" button
  action: click
  elements:
  - role: button
    names:
    - Sign in
    tag: button
    type: submit
    page: /sign-in
    submits: /sign-in
    before: Password
    section: Welcome back
    landmark: main
    place: 208 286 89 37
    others:
    - Sign up
    - Sign in
    - Cart
    - Contact
    - Products
    - Juniper Goods
- step: I see "Signed in as Dana Moreau"
  action: verify
  whole: true
- step: I see the "Orders" link
  action: verify
