- name: going back and reloading move through real pages
  page: <title>Shop front</title><h1>Welcome</h1><a href="moved?to=orders">Orders</a>
  pages:
    orders: |
      <title>Your orders</title>
      <script>say("Visit " + (sessionStorage.visits = Number(sessionStorage.visits ?? 0) + 1));</script>
  steps:
    - I click "Orders"
    - the URL contains "/orders"
    - the title is "Your orders"
    - I see "Visit 1"
    - I reload the page
    - I see "Visit 2"
    - I go back
    - the title contains "front"
    - I see "Welcome"
  expect: {status: passed}

- name: history within one document is followed
  page: |
    <h1 id="view">List</h1>
    <button onclick="history.pushState(null, '', 'detail'); view.textContent = 'Detail'">Open</button>
    <script>onpopstate = () => (view.textContent = "List");</script>
  steps:
    - I click "Open"
    - the URL contains "/detail"
    - I go back
    - I see the "List" heading
  expect: {status: passed}

- name: part of the title is not the title
  page: &titled <title>Your orders</title><h1>Basket</h1><a href="checkout">checkout</a>
  steps:
    - the title is "orders"
  expect: {status: failed, step: 1, error: [Your orders]}

- name: a heading is not in the title
  page: *titled
  steps:
    - the title contains "Basket"
  expect: {status: failed, step: 1}

- name: a link's address is not in the URL
  page: *titled
  steps:
    - the URL contains "checkout"
  expect: {status: failed, step: 1}

- name: the step after a slow navigation acts on the new page
  page: <a href="second?delay=700">Next</a><button onclick="hit('old')">Confirm</button>
  pages:
    second: <button onclick="hit('new')">Confirm</button>
  steps:
    - I click "Next"
    - I click "Confirm"
    - I see "Done"
  expect: {status: passed, hits: [POST new]}

- name: a check does not pass on the page that is being left
  page: <p>Signed in</p><form method="post" action="hit/leave?delay=700"><button>Leave</button></form>
  steps:
    - I click "Leave"
    - {then: I see "Signed in", timeout: 2s}
  expect: {status: failed, step: 2, hits: [POST leave]}

- name: a check waits for the navigation that follows a write
  page: |
    <p>Signed in</p>
    <button onclick="fetch('hit/leave?delay=400', { method: 'POST' }).then(() => (location = 'bye?delay=400'))">Leave</button>
  pages:
    bye: <h1>Goodbye</h1>
  steps:
    - I click "Leave"
    - {then: I see "Signed in", timeout: 2s}
  expect: {status: failed, step: 2, hits: [POST leave]}

- name: absence fails on a server error
  page: <a href="broken?status=500">Orders</a>
  pages:
    broken: <h1>Something went wrong</h1>
  steps:
    - I click "Orders"
    - I do not see "Overdue"
  expect: {status: failed, step: 2}

- name: absence fails on a page that was not found
  page: <a href="missing">Orders</a>
  steps:
    - I click "Orders"
    - I do not see the "Delete" button
  expect: {status: failed, step: 2}

- name: absence fails on a blank page
  page: <div id="app"></div>
  steps:
    - I do not see "Overdue"
  expect: {status: failed, step: 1}

- name: a strict content security policy stops nothing
  page: <p>Start</p>
  pages:
    strict: |
      <!doctype html>
      <meta charset="utf-8">
      <form method="post" action="hit/save"><label>Name <input name="name"></label><button>Save</button></form>
  steps:
    - I open "/$CASE/strict?csp=true"
    - I type "Ada" into "Name"
    - I do not see "Error"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save name=Ada]}

- name: a stubbed address answers its status and never reaches the server
  page: |
    <button onclick="ask('stock')">Stock</button><button onclick="ask('price')">Price</button>
    <script>const ask = (name) => fetch("hit/" + name).then((answer) => say(`${name} answered ${answer.status}`));</script>
  steps:
    - requests to "/$CASE/hit/stock" answer 500
    - I reload the page
    - I click the "Stock" button
    - I see "stock answered 500"
    - I click the "Price" button
    - I see "price answered 200"
  expect: {status: passed, hits: [GET price]}
