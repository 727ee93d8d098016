# The Django admin's test files, by id. Scenarios share one database, so no test changes what another reads.
sign-in: |
  steps:
    - I open "/admin/login/?next=/admin/"
    - I type "admin" into "Username"
    - I type "{{password}}" into "Password"
    - I click the "Log in" button
    - I see the "Site administration" heading
add-group: |
  role: member
  steps:
    - I open "/admin/auth/group/add/"
    - I type "Packers {{unique}}" into the "Name" field
    - I click the "Save" button
    - I see "was added successfully"
add-category: |
  role: member
  steps:
    - I open "/admin/shop/category/add/"
    - I type "Kitchen" into the "Name" field
    - I click the "Save" button
    - I see "was added successfully"
users: |
  role: member
  steps:
    - I open "/admin/auth/user/"
    - I see "marta@example.test" in the row "marta"
edit-user: |
  role: member
  steps:
    - I open "/admin/auth/user/?q=nadia"
    - I click the "nadia" link
    - I see the "Change user" heading
products: |
  role: member
  steps:
    - I open "/admin/shop/product/"
    - I see the "Select product to change" heading
    - I see "On sale" in the row "Blue mug"
find-groups: |
  role: member
  steps:
    - I open "/admin/"
    - I look for the list of teams
    - I see the "Select group to change" heading
