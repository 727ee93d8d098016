name: Sign in with the demo account
tags: [critical]
priority: critical
steps:
  - use: steps/sign-in
  - then: I see the "Orders" link
