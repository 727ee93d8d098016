name: Send the shop a message
domain: support
steps:
  - given: I open "/contact"
  - when: I type "Marta Okafor" into "Full name"
  - and: I type "marta@example.test" into "Email"
  - and: I select "Wholesale" from "Topic"
  - and: I type "Can you deliver 40 mugs by {{today+14d}}?" into "Message"
  - and: I click "Send message"
  - then: I see the "Message sent" heading
  - and: the "Topic" shows "Wholesale"
  - and: the "Reply to" shows "marta@example.test"
