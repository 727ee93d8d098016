tags: [green]
steps:
  - I open "/door.html"
  - I type "{{secret.password}}" into "Password"
  - I click "Enter"
  - I see "Welcome"
