# Written by Reprise when the test passes. Commit it; delete it to record again.
version: 1
steps:
- step: I open "/door.html"
  action: open
- step: I type "{{secret.password}}" into "Password"
  action: type
  elements:
  - role: textbox
    names:
    - Password
    tag: input
    type: password
    id: word
    page: /door.html
    before: Password
    after: Enter
    place: 73 8 177 21
- step: I click "Enter"
  action: click
  elements:
  - role: button
    names:
    - Enter
    tag: button
    type: submit
    page: /door.html
    before: Password
    place: 254 8 48 21
- step: I see "Welcome"
  action: verify
  whole: true
