tags: [green]
steps:
  - I open "/cart.html"
  - I click "Remove" in the row "Pine bowl"
  - I see "Cart"
