name: A wrong password is refused
steps:
  - given: I open "/sign-in"
  - when: I type "{{email}}" into the "Email" field
  - and: I type "wrong-{{unique}}" into the "Password" field
  - and: I click the "Sign in" button
  - then: I see "The email or password is wrong"
  - and: I do not see "Signed in as"
