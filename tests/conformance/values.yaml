- name: labelled values are read in all their forms
  page: &values |
    <dl><dt>Status</dt><dd>Not paid</dd><dt>Carrier</dt><dd>Post</dd></dl>
    <table><tr><th>Weight</th><td>2 kg</td></tr><tr><th>Height</th><td>9 cm</td></tr></table>
    <p><label for="tax">Tax</label> <output id="tax">3.10</output></p>
    <p><span aria-label="Basket">11 items</span></p>
    <p>Subtotal: 9</p>
    <p>Total: 12</p>
  steps:
    - the "Status" shows "Not paid"
    - the "Weight" shows "2 kg"
    - the "Tax" shows "3.10"
    - the "Basket" contains "11"
    - the "Total" shows "12"
  expect: {status: passed}

- name: shows means equals
  page: *values
  steps:
    - the "Status" shows "paid"
  expect: {status: failed, step: 1, error: [Not paid]}

- name: contains does not match inside a number
  page: *values
  steps:
    - the "Basket" contains "1 item"
  expect: {status: failed, step: 1}

- name: a label does not take its neighbour's value
  page: *values
  steps:
    - the "Status" contains "Post"
  expect: {status: failed, step: 1}

- name: a remembered value is used by later steps
  page: |
    <p>Order number: A-1042</p>
    <label>Find <input id="wanted"></label><button onclick="hit('find', wanted.value)">Go</button>
  steps:
    - I remember the "Order number" as "order"
    - I type "{{order}}" into "Find"
    - I click "Go"
    - I see "Done"
  expect: {status: passed, hits: [POST find A-1042]}

- name: a missing value cannot be remembered
  page: <p>No order yet</p>
  steps:
    - I remember the "Order number" as "order"
  expect: {status: failed, step: 1}

- name: states and values of controls are read
  page: &controls |
    <button>Save</button> <button disabled>Send</button>
    <div role="button" aria-disabled="true">Publish</div>
    <fieldset disabled><label>Coupon <input></label></fieldset>
    <label><input type="checkbox" checked> Terms</label>
    <label><input type="checkbox"> News</label>
    <div role="checkbox" aria-checked="true">Alerts</div>
    <label>City <input value="Lyon Nord"></label>
  steps:
    - the "Save" button is enabled
    - the "Send" button is disabled
    - the "Publish" button is disabled
    - the "Coupon" field is disabled
    - the "Terms" checkbox is checked
    - the "News" checkbox is unchecked
    - the "Alerts" checkbox is checked
    - the "City" field has the value "Lyon Nord"
  expect: {status: passed}

- name: a disabled button is not enabled
  page: *controls
  steps:
    - the "Send" button is enabled
  expect: {status: failed, step: 1}

- name: an enabled button is not disabled
  page: *controls
  steps:
    - the "Save" button is disabled
  expect: {status: failed, step: 1}

- name: an unchecked box is not checked
  page: *controls
  steps:
    - the "News" checkbox is checked
  expect: {status: failed, step: 1}

- name: a missing box is not unchecked
  page: *controls
  steps:
    - the "Offers" checkbox is unchecked
  expect: {status: failed, step: 1}

- name: part of a field's value is not its value
  page: *controls
  steps:
    - the "City" field has the value "Lyon"
  expect: {status: failed, step: 1, error: [Lyon Nord]}

- name: columns are sorted as numbers or as words
  page: &sorted |
    <table>
      <thead><tr><th>Name</th><th>Price</th><th>Stock</th></tr></thead>
      <tbody>
        <tr><td>Plate</td><td>$9.00</td><td>10</td></tr>
        <tr><td>Mug</td><td>$10.50</td><td>100</td></tr>
        <tr><td>Bowl</td><td>$100.00</td><td>9</td></tr>
      </tbody>
    </table>
  steps:
    - the "Price" column is sorted ascending
    - the "Name" column is sorted descending
  expect: {status: passed}

- name: numbers in the order of the alphabet are not sorted
  page: *sorted
  steps:
    - the "Stock" column is sorted ascending
  expect: {status: failed, step: 1}

- name: an ascending column is not descending
  page: *sorted
  steps:
    - the "Price" column is sorted descending
  expect: {status: failed, step: 1}

- name: a missing column is not sorted
  page: *sorted
  steps:
    - the "Weight" column is sorted ascending
  expect: {status: failed, step: 1}
