steps:
  - given: I open "/sign-in"
  - when: I type "{{email}}" into the "Email" field
  - and: I type "{{secret.password}}" into the "Password" field
  - and: I click the "Sign in" button
  - then: I see "Signed in as Dana Moreau"
