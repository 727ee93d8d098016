steps:
  - I type "12 Mill Lane" into the "Street" field in the "Delivery address" section
  - I type "{{city}}" into the "City" field
  - I select "{{country}}" from "Country"
