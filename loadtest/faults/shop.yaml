# The demo shop's test files, by id. A scenario's project holds only those that it names.
sign-in: |
  steps:
    - I open "/sign-in"
    - I type "{{email}}" into "Email"
    - I type "{{password}}" into "Password"
    - I click the "Sign in" button
    - I see "Signed in as Dana Moreau"
orders: |
  role: member
  steps:
    - I open "/orders"
    - I see the "Your orders" heading
    - I see "Signed in as Dana Moreau"
member-adds: |
  role: member
  steps:
    - I open "/products/seed-tin"
    - I click "Add to cart"
    - I see "Added Seed tin to your cart"
sign-up: |
  steps:
    - I open "/sign-up"
    - I type "Ines Duarte" into "Full name"
    - I type "ines@example.test" into "Email"
    - I type "{{password}}" into "Password"
    - I click "Create account"
    - I see "Signed in as Ines Duarte"
add: |
  steps:
    - I open "/"
    - I click "Add to cart" in the row "Oak tray"
    - I see "Added Oak tray to your cart"
total: |
  steps:
    - I open "/products/blue-mug"
    - I click "Add to cart"
    - I see "Added Blue mug to your cart"
    - I open "/cart"
    - the "Total" shows "$12.00"
remove: |
  steps:
    - I open "/products/glass-jug"
    - I click "Add to cart"
    - I open "/cart"
    - I click "Remove" in the row "Glass jug"
    - I see "Your cart is empty"
checkout: |
  steps:
    - I open "/products/blue-mug"
    - I click "Add to cart"
    - I open "/checkout"
    - I type "Tomas Lind" into "Full name"
    - I type "12 Mill Lane" into "Street"
    - I type "Lyon" into "City"
    - I click "Place order"
    - I see the "Order confirmation" heading
search: |
  steps:
    - I open "/"
    - I type "mug" into the search field
    - I press "Enter"
    - I see "$12.00" in the row "Blue mug"
sort: |
  steps:
    - I open "/"
    - I click the "Price" link
    - the "Price" column is sorted ascending
price: |
  steps:
    - I open "/products/copper-pan"
    - the "Price" shows "$64.00"
contact: |
  steps:
    - I open "/contact"
    - I type "Marta Okafor" into "Full name"
    - I type "marta@example.test" into "Email"
    - I type "Do you ship to Porto?" into "Message"
    - I click "Send message"
    - I see the "Message sent" heading
cart-link: |
  steps:
    - I open "/"
    - I click the "Cart" link
    - the URL is "/cart"
pay: |
  steps:
    - I open "/products/wool-blanket"
    - I click "Buy with QuickPay"
    - I see "Payment approved"
shared-mug: |
  role: member
  steps:
    - I open "/products/blue-mug"
    - I click "Add to cart"
    - I open "/cart?view=summary"
    - the "Total" shows "$12.00"
  after:
    - I open "/cart"
    - I click "Empty the cart"
shared-tray: |
  role: member
  steps:
    - I open "/products/oak-tray"
    - I click "Add to cart"
    - I open "/cart?view=summary"
    - the "Total" shows "$34.00"
  after:
    - I open "/cart"
    - I click "Empty the cart"
pick-mug: |
  steps:
    - I open "/"
    - I put the cobalt mug in my basket
    - I see "Added Blue mug to your cart"
find-help: |
  steps:
    - I open "/"
    - I look for a way to write to the shop
    - I see the "Contact us" heading
