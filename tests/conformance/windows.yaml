- name: a new tab is followed and closed
  page: <h1>Shop</h1><a href="terms?delay=300" target="_blank">Terms</a><button onclick="hit('shop')">Agree</button>
  pages:
    terms: <h1>Small print</h1><button onclick="hit('terms')">Agree</button>
  steps:
    - I click "Terms"
    - I switch to the new tab
    - the URL contains "/terms"
    - I click "Agree"
    - I see "Done with terms"
    - I close the tab
    - I see the "Shop" heading
    - I click "Agree"
    - I see "Done with shop"
  expect: {status: passed, hits: [POST terms, POST shop]}

- name: a tab that closes itself returns the test to its opener
  page: <button onclick="window.open('picker', 'picker', 'width=500,height=400')">Choose</button>
  pages:
    picker: <button onclick="opener.say('Picked blue'); window.close()">Blue</button>
  steps:
    - I click "Choose"
    - I switch to the new tab
    - I click "Blue"
    - I see "Picked blue"
  expect: {status: passed}

- name: switching fails when no tab was opened
  page: <a href="hit/terms">Terms</a>
  steps:
    - I click "Terms"
    - I switch to the new tab
  expect: {status: failed, step: 2, hits: [GET terms]}

- name: alerts, confirmations and prompts are accepted
  page: &dialogs |
    <button onclick="alert('Stock is low'); hit('alert')">Warn</button>
    <button onclick="hit('confirm', confirm('Delete the mug?'))">Delete</button>
    <button onclick="hit('prompt', prompt('New name?') !== null)">Rename</button>
  steps:
    - I click "Warn"
    - I accept the dialog
    - I click "Delete"
    - I accept the dialog
    - I click "Rename"
    - I accept the dialog
    - I see "Done with prompt"
  expect: {status: passed, hits: [POST alert, POST confirm true, POST prompt true]}

- name: confirmations and prompts are dismissed
  page: *dialogs
  steps:
    - I click "Delete"
    - I dismiss the dialog
    - I click "Rename"
    - I dismiss the dialog
    - I see "Done with prompt"
  expect: {status: passed, hits: [POST confirm false, POST prompt false]}

- name: a dialog that opens later is waited for
  page: <button onclick="setTimeout(() => hit('confirm', confirm('Sure?')), 400)">Delete</button>
  steps:
    - I click "Delete"
    - I accept the dialog
    - I see "Done"
  expect: {status: passed, hits: [POST confirm true]}

- name: an unexpected alert fails the test and is named
  page: <h1>Shop</h1><button onclick="alert('Stock is low')">Order</button>
  steps:
    - I click "Order"
    - {then: I see "Shop", timeout: 500ms}
  expect: {status: failed, error: [Stock is low]}

- name: an unexpected confirmation is never accepted
  page: <h1>Shop</h1><button onclick="confirm('Delete the mug?') && hit('wrong')">Delete</button>
  steps:
    - I click "Delete"
    - {then: I see "Shop", timeout: 500ms}
  expect: {status: failed, error: [Delete the mug]}

- name: accepting fails when there is no dialog
  page: <h1>Shop</h1>
  steps:
    - I accept the dialog
  expect: {status: failed, step: 1}
