# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/contact"
  action: open
- step: I type "Marta Okafor" into "Full name"
  action: type
  elements:
  - role: textbox
    names:
    - Full name
    tag: input
    type: text
    id: name
    page: /contact
    field: name
    before: Full name
    after: Email
    section: Contact us
    landmark: main
    place: 208 164 416 37
    others:
    - Email
    - Topic
    - Message
- step: I type "marta@example.test" into "Email"
  action: type
  elements:
  - role: textbox
    names:
    - Email
    tag: input
    type: email
    id: email
    page: /contact
    field: email
    before: Email
    after: Topic
    section: Contact us
    landmark: main
    place: 208 233 416 37
    others:
    - Full name
    - Topic
    - Message
- step: I select "Wholesale" from "Topic"
  action: select
  elements:
  - role: combobox
    names:
    - Topic
    tag: select
    id: topic
    page: /contact
    field: topic
    before: Topic
    after: Message
    section: Contact us
    landmark: main
    place: 208 302 416 34
    others:
    - Email
    - Message
    - Full name
- step: I type "Can you deliver 40 mugs by {{today+14d}}?" into "Message"
  action: type
  elements:
  - role: textbox
    names:
    - Message
    tag: textarea
    id: message
    page: /contact
    field: message
    before: Message
    after: Send message
    section: Contact us
    landmark: main
    place: 208 368 416 109
    others:
    - Topic
    - Email
    - Full name
- step: I click "Send message"
  action: click
  elements:
  - role: button
    names:
    - Send message
    tag: button
    type: submit
    page: /contact
    submits: /contact
    before: Message
    section: Contact us
    landmark: main
    place: 208 494 151 37
    others:
    - Sign up
    - Sign in
    - Cart
    - Contact
    - Products
    - Juniper Goods
- step: I see the "Message sent" heading
  action: verify
- step: the "Topic" shows "Wholesale"
  action: verify
- step: the "Reply to" shows "marta@example.test"
  action: verify
