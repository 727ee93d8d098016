- name: every row, sums, places, attributes and options
  page: &orders |
    <table><tr><th>Name<th>Price<th>State
    <tr><td>Jug<td>$0.10<td>Paid<tr><td>Mug<td>$0.20<td>Paid<tr><td>Pot<td>$2.00<td>Not paid</table>
    <dl><dt>Total<dd>$2.30<dt>Net<dd>$2.00<dt>Tax<dd>$0.30</dl><a href="/Help" download>Help</a>
    <label>Size <select><option value="">Choose<option>Small<option>Large</select></label>
  steps:
    - every row contains "$"
    - every value in the "Price" column is less than 3
    - not every "State" is "Paid"
    - no row contains "Lost"
    - the "Total" is the sum of the "Price" column
    - the "Total" is the sum of "Net" and "Tax"
    - the sum of the "Price" column is 2.3
    - '"Tax" is less than "Net"'
    - the price of "Mug" is 0.2
    - '"Jug" is above "Pot"'
    - '"Jug" is not right of "$0.10"'
    - the "Price" column is not sorted descending
    - the "href" attribute of "Help" is "/Help"
    - '"Help" has the attribute "download"'
    - '"Size" has the options "Small", "Large"'
    - '"Size" does not offer "Tiny"'
    - there are no console errors
    - no file is downloaded
    - every row contains "Paid"
  expect: {status: failed, step: 19, error: [Not paid]}

- name: a wrong sum fails
  page: *orders
  steps: [the "Net" is the sum of the "Price" column]
  expect: {status: failed, step: 1, error: [is 2]}

- name: a denial of what cannot be judged fails
  page: *orders
  steps: ['"Vase" is not above "Jug"']
  expect: {status: failed, step: 1, error: [could not find]}

- name: a request counts only for the action that sent it
  page: |
    <button onclick="hit('order', JSON.stringify({name: 'Blue mug', count: 2}))">Order</button><button>Nothing</button>
  steps:
    - I click "Order"
    - a POST request was sent to "*/hit/order" with "Blue mug"
    - 'a POST request was sent to "*/hit/order" with the JSON ''{"count": 2}'''
    - I click "Nothing"
    - no request was sent to "*/hit/order"
    - a POST request was sent to "*/hit/order"
  expect: {status: failed, step: 6, error: [sent no POST], hits: ['POST order {"name":"Blue mug","count":2}']}

- name: a late request and a late error are not missed
  page: <button onclick="setTimeout(() => (hit('late'), console.error('Broken')), 300)">Go</button>
  steps: [I click "Go", there is a console error, no request was sent to "*/hit/late"]
  expect: {status: failed, step: 3, error: [was sent], hits: [POST late]}

- name: a download's text, and a field's complaint
  page: |
    <a href="data:text/csv,name%0ABlue mug" download="stock.csv">Export</a>
    <form><label>Age <input oninput="setCustomValidity('Too young')"></label><button>Join</button></form>
  steps:
    - I type "3" into "Age" and submit the form
    - the "Age" field is invalid with the message "Too young"
    - I click "Export"
    - the downloaded file contains "Blue mug"
    - the downloaded file "stock.csv" does not contain "Blue"
  expect: {status: failed, step: 6, error: [should not contain]}

- name: numbers of different units are not compared
  page: <dl><dt>Used</dt><dd>500 MB</dd><dt>Limit</dt><dd>2 GB</dd><dt>Free</dt><dd>100 MB</dd></dl>
  steps: ['"Used" is more than "Free"', '"Used" is more than "Limit"']
  expect: {status: failed, step: 2, error: [one unit]}

- name: a row contains what its dropdown shows
  page: <table><tr><td>Mug</td><td><select><option>Lost</option></select></td></tr></table>
  steps: [no row contains "Lost"]
  expect: {status: failed, step: 1}

- name: a cell that spans on from its column is one of that column's values
  page: <table><tr><th>Id</th><th>State</th><th>Sum</th></tr><tr><td>1</td><td>Paid</td><td>5</td></tr><tr><td>2</td><td colspan="2">Refused</td></tr></table>
  steps: [every value in the "State" column is "Paid"]
  expect: {status: failed, step: 1, error: [Refused]}

- name: a disabled option is not on offer
  page: <label>Size <select><option>Small</option><option disabled>Large</option></select></label>
  steps: ['"Size" offers "Small"', '"Size" offers "Large"']
  expect: {status: failed, step: 2}

- name: a check on options does not press a plain button
  page: <button onclick="hit('wrong')">Export</button>
  steps: ['"Export" does not offer "PDF"']
  expect: {status: failed, step: 1}
