steps:
  - I open "/?token={{secret.token}}"
