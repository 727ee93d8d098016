# The expected causes are model-labelled. src/faults/scenario.rs gives the meaning of the keys.
# A test in `expect` is run; `also` names more, which pass or are blocked.

- {name: bug-cart-500, passed_before: true, faults: [cart-500], expect: {add: product_bug, total: product_bug}}
- {name: bug-cart-500-new-test, always: [analytics], faults: [cart-500], expect: {add: product_bug}}
- {name: bug-cart-500-once, intermittent: true, passed_before: true, faults: [cart-500-once], expect: {add: product_bug}}
- {name: bug-checkout-500, faults: [checkout-500], expect: {checkout: product_bug}, also: [price]}
- {name: bug-sign-in-500, faults: [sign-in-500], expect: {sign-in: product_bug}, also: [orders]}
- name: bug-exception-among-noise
  passed_before: true
  always: [analytics, chat-exception]
  faults: [cart-exception]
  expect: {add: product_bug}
- {name: bug-exception-new-test, faults: [cart-exception], expect: {add: product_bug}}
- {name: bug-script-not-deployed, passed_before: true, faults: [script-not-deployed], expect: {add: product_bug}}
- {name: bug-wrong-total, passed_before: true, always: [console-error], faults: [wrong-total], expect: {total: product_bug}}
- {name: bug-price-not-a-number, faults: [price-not-a-number], expect: {price: product_bug}}
- {name: bug-dead-button, passed_before: true, always: [analytics], faults: [dead-send-button], expect: {contact: product_bug}}
- {name: bug-dropped-write, passed_before: true, faults: [removal-dropped], expect: {remove: product_bug}}
- {name: bug-sort-ignored, passed_before: true, faults: [sort-ignored], expect: {sort: product_bug}}
- {name: bug-django-500, app: django, faults: [group-500], expect: {add-group: product_bug}}
- {name: bug-django-500-once, app: django, intermittent: true, passed_before: true, faults: [users-500-once], expect: {users: product_bug}}
- {name: bug-django-dropped-write, app: django, passed_before: true, faults: [group-dropped], expect: {add-group: product_bug}}
- {name: bug-django-wrong-value, app: django, passed_before: true, faults: [email-not-shown], expect: {users: product_bug}}

- {name: outdated-dialog, passed_before: true, always: [metrics], faults: [cookie-dialog], expect: {contact: outdated_test}}
- name: outdated-heading-among-noise
  passed_before: true
  always: [metrics, chat-exception]
  faults: [sent-reworded]
  expect: {contact: outdated_test}
- {name: outdated-notice, passed_before: true, faults: [added-reworded], expect: {add: outdated_test}}
- {name: outdated-button-new-test, faults: [send-renamed], expect: {contact: outdated_test}}
- {name: outdated-page-gone, passed_before: true, faults: [contact-moved], expect: {contact: outdated_test}, also: [price]}
- {name: outdated-page-redirected, passed_before: true, faults: [cart-moved], expect: {cart-link: outdated_test}}
- {name: outdated-new-required-field, passed_before: true, faults: [consent-required], expect: {contact: outdated_test}}
- {name: outdated-new-confirmation, faults: [removal-asks-first], expect: {remove: outdated_test}}
- {name: outdated-new-stage, passed_before: true, faults: [order-reviewed-first], expect: {checkout: outdated_test}}
- {name: outdated-django-dialog, app: django, faults: [admin-cookie-dialog], expect: {add-group: outdated_test}}
- {name: outdated-django-heading, app: django, faults: [products-heading-reworded], expect: {products: outdated_test}}

- {name: data-row-missing, passed_before: true, always: [metrics], faults: [tray-missing], expect: {add: test_data}}
- {name: data-row-twice, faults: [tray-twice], expect: {add: test_data}}
- {name: data-never-seeded, faults: [catalogue-empty], expect: {add: test_data, search: test_data}}
- {name: data-left-by-earlier-run, passed_before: true, always: [console-error], expect: {sign-up: test_data}}
- {name: data-shared-cart, always: [slow-summary], expect: {shared-mug: test_data, shared-tray: test_data}}
- {name: data-django-user-missing, app: django, expect: {edit-user: test_data}}
- {name: data-django-duplicate, app: django, expect: {add-category: test_data}}
- {name: data-django-row-missing, app: django, passed_before: true, faults: [mug-missing], expect: {products: test_data}}

- {name: timing-late-page, passed_before: true, faults: [products-late-once], expect: {add: timing}}
- {name: timing-late-page-new-test, faults: [pan-late-once], expect: {price: timing}}
- name: timing-late-notice-among-noise
  passed_before: true
  always: [metrics, chat-exception]
  faults: [notice-late-once]
  expect: {add: timing}
- {name: timing-late-button, faults: [send-enabled-late-once], expect: {contact: timing}}
- {name: timing-slow-first-answer, passed_before: true, always: [impatient-script], faults: [cart-slow-once], expect: {add: timing}}
- {name: timing-django-late-page, app: django, faults: [users-late-once], expect: {users: timing}}

- name: agent-wrong-row
  model: {default: {name: Add to cart, row: White mug}, strong: {name: Add to cart, row: Blue mug}}
  expect: {pick-mug: agent_mistake}
- name: agent-wrong-link
  always: [analytics]
  model: {default: {name: Sign up}, strong: {name: Contact}}
  expect: {find-help: agent_mistake}
- {name: agent-wrong-heal, passed_before: true, faults: [send-beside-lookalike], expect: {contact: agent_mistake}}
- name: agent-django-wrong-link
  app: django
  model: {default: {name: Users}, strong: {name: Groups}}
  expect: {find-groups: agent_mistake}

- {name: environment-502, faults: [gateway-502], expect: {add: environment, price: environment, contact: environment}}
- {name: environment-maintenance, passed_before: true, faults: [maintenance-503], expect: {price: environment}}
- {name: environment-refused, passed_before: true, down: app, expect: {sort: environment, price: environment}}
- {name: environment-redeploy, faults: [redeploy], expect: {add: environment, price: environment}}
- {name: environment-502-once, passed_before: true, faults: [cart-502-once], expect: {add: environment}}
- {name: environment-504, faults: [checkout-504], expect: {checkout: environment}}
- {name: environment-django-502, app: django, faults: [gateway-502], expect: {sign-in: environment}, also: [users]}
- {name: environment-django-refused, app: django, down: app, expect: {sign-in: environment}, also: [users]}

- {name: credentials-password-changed, passed_before: true, faults: [password-changed], expect: {sign-in: credentials}, also: [orders]}
- {name: credentials-account-locked, faults: [account-locked], expect: {sign-in: credentials}}
- {name: credentials-session-expired, faults: [session-expires], expect: {orders: credentials}}
- {name: credentials-401-everywhere, faults: [preview-token-missing], expect: {price: credentials, sort: credentials}}
- {name: credentials-401-from-api, faults: [token-rejected], expect: {add: credentials}}
- name: credentials-third-party-503
  passed_before: true
  always: [quickpay, analytics]
  faults: [payments-503]
  expect: {pay: credentials}
- {name: credentials-third-party-key, always: [quickpay], faults: [payments-key-revoked], expect: {pay: credentials}}
- {name: credentials-third-party-down, passed_before: true, always: [quickpay], down: third_party, expect: {pay: credentials}}
- {name: credentials-django-password, app: django, faults: [admin-password-changed], expect: {sign-in: credentials}, also: [users]}
- {name: credentials-django-session, app: django, faults: [admin-session-expires], expect: {users: credentials}}
- {name: credentials-django-403, app: django, faults: [permission-withdrawn], expect: {users: credentials}}

- {name: several-two-bugs, faults: [cart-exception, contact-500], expect: {add: product_bug, contact: product_bug}}
- name: several-bug-and-rewording
  passed_before: true
  always: [analytics]
  faults: [wrong-total, sent-reworded]
  expect: {total: product_bug, contact: outdated_test}
- {name: several-bug-and-slowness, faults: [cart-500, pan-late-once], expect: {add: product_bug, price: timing}}
- name: several-bug-behind-slowness
  passed_before: true
  faults: [products-late-once, cart-500]
  expect: {add: product_bug}
- name: several-login-and-data
  faults: [password-changed, tray-missing]
  expect: {sign-in: credentials, add: test_data}
  also: [member-adds]
- name: several-third-party-and-bug
  always: [quickpay]
  faults: [payments-503, contact-500]
  expect: {pay: credentials, contact: product_bug}
- name: several-four-causes
  passed_before: true
  always: [console-error, metrics]
  faults: [removal-dropped, cookie-dialog, tray-missing, pan-late-once]
  expect: {remove: product_bug, contact: outdated_test, add: test_data, price: timing}
- {name: several-gateway-and-dialog, faults: [cart-502-once, cookie-dialog], expect: {add: environment, contact: outdated_test}}
- name: several-django
  app: django
  faults: [group-500, products-heading-reworded]
  expect: {add-group: product_bug, products: outdated_test, add-category: test_data}
