tags: [green]
steps:
  - I open "/cart.html"
  - I remove the oak tray from the cart
  - I see "Oak tray removed"
