- name: denials hold of the address, the title, a value and a label
  page: |
    <title>Depot</title><label>Town <input value="Turku"></label><dl><dt>State<dd>Paid</dl>
  steps:
    - I expect that the URL is not "/login"
    - the URL does not contain "error"
    - verify the title is not "Error"
    - the "Town" field does not have the value "Oslo"
    - the "Town" field is not empty
    - '"State" does not show "Refused"'
    - check that page contains "Paid"
  expect: {status: passed}

- name: a denial waits for the answer that refutes it
  page: |
    <p>State: <span id="state">Waiting</span></p>
    <button onclick="fetch('echo?delay=300').then(() => state.textContent = 'Refused by bank')">Pay</button>
  steps: [I click "Pay", '"State" does not show "Refused"']
  expect: {status: failed, step: 2, error: [should not contain]}

- name: a denial needs its element
  page: <p>Nothing here</p>
  steps: ['"State" is not "Refused"']
  expect: {status: failed, step: 1, error: [could not find]}

- name: an address is not denied by its query or its closing slash
  page: <button onclick="history.pushState(0, '', '/login/?next=/orders')">Orders</button>
  steps: [I click "Orders", the URL is not "/login"]
  expect: {status: failed, step: 2, error: [should not be]}

- name: bounds and patterns
  page: |
    <dl><dt>Total<dd>$12.50<dt>Order<dd>A-2041</dl><button>Remove</button><button>Remove</button>
  steps:
    - the "Total" is at least 12.5
    - the "Total" is less than 13
    - the "Order" matches "^[A-Z]-\d{4}$"
    - I see at least 2 "Remove" buttons
    - I see at most two "Remove" buttons
    - I see more than 2 "Remove" buttons
  expect: {status: failed, step: 6, error: [should be more than 2]}

- name: a bound does not hold of a placeholder that is about to be replaced
  page: |
    <p>Total: <span id="total">0</span></p>
    <script>fetch("echo?delay=300").then(() => total.textContent = "140")</script>
  steps: [the "Total" is at most 100]
  expect: {status: failed, step: 1, error: ['"140"']}

- name: expanded, focused and read-only
  page: |
    <details><summary>More</summary>Text</details><label>Code <input readonly value="7"></label><label>Town <input></label>
  steps:
    - '"More" is collapsed'
    - I click "More"
    - '"More" is expanded'
    - I click the "Town" field
    - the "Town" field is focused
    - the "Code" field is not focused
    - the "Code" field is read-only
    - the "Code" field is editable
  expect: {status: failed, step: 8, error: [is read-only]}

- name: a field is invalid once the browser has refused it, and then valid
  page: <form><label>Email <input type="email" required></label><button>Join</button></form>
  steps:
    - I click "Join"
    - the "Email" field is invalid
    - I type "ada@example.test" into "Email"
    - the "Email" field is valid
  expect: {status: passed}

- name: an untouched required field is not shown as invalid
  page: <form><label>Email <input type="email" required></label></form>
  steps: [the "Email" field is invalid]
  expect: {status: failed, step: 1, error: [neither valid nor shown as invalid]}

- name: a page that gives arrays a toJSON is still read
  page: |
    <script>Array.prototype.toJSON = function () { return "[" + this.join() + "]" }</script>
    <button onclick="hit('weigh')">Weigh</button>
  steps: [I click "Weigh", I see "Done with weigh"]
  expect: {status: passed, hits: [POST weigh]}
