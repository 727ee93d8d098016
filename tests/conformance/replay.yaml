- name: a new wrapper, id and class are no event
  page: <button id="save" class="primary" onclick="hit('save')">Save</button>
  steps:
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save]}
  changed:
    page: <div><span><button id="b7" class="large" onclick="hit('save')">Save</button></span></div>
    same_recording: true
    expect: {status: passed, hits: [POST save]}

- name: the words win when two controls swap places and ids
  page: |
    <button id="a" data-testid="a" onclick="hit('save')">Save</button>
    <button id="b" data-testid="b" onclick="hit('delete')">Delete</button>
  steps:
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save]}
  changed:
    page: |
      <button id="a" data-testid="a" onclick="hit('delete')">Delete</button>
      <button id="b" data-testid="b" onclick="hit('save')">Save</button>
    expect: {status: passed, hits: [POST save]}

- name: the scope wins when two rows swap places
  page: |
    <table>
      <tr><td>Mug</td><td><button id="buy-1" onclick="hit('mug')">Buy</button></td></tr>
      <tr><td>Jug</td><td><button id="buy-2" onclick="hit('jug')">Buy</button></td></tr>
    </table>
  steps:
    - I click "Buy" in the row "Mug"
    - I see "Done"
  expect: {status: passed, hits: [POST mug]}
  changed:
    page: |
      <table>
        <tr><td>Jug</td><td><button id="buy-1" onclick="hit('jug')">Buy</button></td></tr>
        <tr><td>Mug</td><td><button id="buy-2" onclick="hit('mug')">Buy</button></td></tr>
      </table>
    expect: {status: passed, hits: [POST mug]}

- name: a removed button is not replaced by its neighbour
  page: <button onclick="hit('save')">Save</button><button onclick="hit('delete')">Delete</button>
  steps:
    - {when: I click "Save", timeout: 2s}
    - I see "Done"
  expect: {status: passed, hits: [POST save]}
  changed:
    page: <button onclick="hit('delete')">Delete</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: typing does not go to the sibling of a removed field
  page: <label>Email <input></label><label>Phone <input oninput="hit('wrong')"></label>
  steps:
    - {when: I type "ada@example.test" into "Email", timeout: 2s}
    - I see "Phone"
  expect: {status: passed}
  changed:
    page: <label>Phone <input oninput="hit('wrong')"></label>
    expect: {status: failed, step: 1}

- name: checks run on every replay
  page: "<p>Total: 12</p>"
  steps:
    - {then: the "Total" shows "12", timeout: 1s}
  expect: {status: passed}
  changed:
    page: "<p>Total: 13</p>"
    expect: {status: failed, step: 1, error: ["13"]}

- name: Paid, recorded as a whole element, does not pass on Not paid
  page: <h1>Invoice</h1><p>Paid</p>
  steps:
    - {then: I see "Paid", timeout: 1s}
  expect: {status: passed}
  changed:
    page: <h1>Invoice</h1><p>Not paid</p>
    same_recording: true
    expect: {status: failed, step: 1}

- name: text that was part of an element may stay part of another
  page: <p>The mug was added</p>
  steps:
    - I see "was added"
  expect: {status: passed}
  changed:
    page: <p>The jug was added today</p>
    expect: {status: passed}

- name: an optional step recorded with its banner passes without it
  page: &banner |
    <div style="position: fixed; inset: 0; background: white">
      <button onclick="this.parentNode.remove(); hit('decline')">No thanks</button>
    </div>
    <button onclick="hit('order')">Order</button>
  steps: &optional
    - {when: I click "No thanks", optional: true, timeout: 2s}
    - I click "Order"
    - I see "Done with order"
  expect: {status: passed, hits: [POST decline, POST order]}
  changed:
    page: &plain <button onclick="hit('order')">Order</button>
    same_recording: true
    expect: {status: passed, hits: [POST order]}

- name: an optional step recorded without its banner still closes it
  page: *plain
  steps: *optional
  expect: {status: passed, hits: [POST order]}
  changed:
    page: *banner
    expect: {status: passed, hits: [POST decline, POST order]}

- name: replay does not outrun a navigation that became slow
  page: <a href="second">Next</a><button id="go" onclick="hit('old')">Confirm</button>
  pages:
    second: <a href="second">Next</a><button id="go" onclick="hit('new')">Confirm</button>
  steps:
    - I click "Next"
    - I click "Confirm"
    - I see "Done"
  expect: {status: passed, hits: [POST new]}
  changed:
    page: <a href="second?delay=800">Next</a><button id="go" onclick="hit('old')">Confirm</button>
    expect: {status: passed, hits: [POST new]}
