tags: [red]
steps:
  - I open "/cart.html"
  - I click "Remove" in the row "Elm stool"
