name: Create an account, then sign out
steps:
  - given: I open "/sign-up"
  - when: I type "Ines Duarte" into the "Full name" field
  - and: I type "ines-{{unique}}@example.test" into the "Email" field
  - and: I type "{{secret.password}}" into the "Password" field
  - and: I click "Create account"
  - then: I see "Signed in as Ines Duarte"
  - when: I click "Sign out"
  - then: I see the "Sign in" link
