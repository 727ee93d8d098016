name: Sort the products by price
priority: low
steps:
  - given: I open "/"
  - when: I click the "Price" link
  - then: the "Price" column is sorted ascending
  - when: I click the "Price" link
  - then: the "Price" column is sorted descending
