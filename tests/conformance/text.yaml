- name: text ignores case, white space, normal form and curly quotes
  page: |
    <p>ORDER   confirmed</p>
    <p>Ships&nbsp;on
       Monday</p>
    <p>Cafe&#x301; cre&#x300;me</p>
    <p>It’s “ready”</p>
    <p>Don't wait</p>
    <p>Привет, мир</p>
    <p>注文完了</p>
    <p>You saved <b>12</b> eu<i>ros</i> today</p>
  steps:
    - I see "order Confirmed"
    - I see "Ships on Monday"
    - I see "Café crème"
    - I see "It's \"ready\""
    - I see "Don’t wait"
    - I see "ПРИВЕТ"
    - I see "注文完了"
    - I see "saved 12 euros"
  expect: {status: passed}

- name: the usual rewordings mean the same
  page: <h1>Start</h1>
  pages:
    form: |
      <label>City <input id="city"></label>
      <button onclick="hit('send', city.value)">Send</button>
  steps:
    - go to "/$CASE/form"
    - I should see "City".
    - Visit '/$CASE/form'
    - I enter “Lyon” in the “City” field
    - I TAP "Send"
    - see "Done"
  expect: {status: passed, hits: [POST send Lyon]}

- name: text that is not on the page fails
  page: <p>Order received</p>
  steps:
    - I see "Order shipped"
  expect: {status: failed, step: 1, error: [Order shipped]}

- name: 1 item is not in 11 items
  page: <p>11 items</p><p>11 item</p><p>1 items</p>
  steps:
    - I see "1 item"
  expect: {status: failed, step: 1}

- name: a match neither starts nor ends inside a word or a number
  page: <p>Unpaid</p><p>Cartography</p><p>12.50</p><p>1,500</p><p>Préparé</p><p>In<b>valid</b></p>
  steps:
    - I see "Unpaid"
    - I do not see "paid"
    - I do not see "Cart"
    - I do not see "12"
    - I do not see "500"
    - I do not see "paré"
    - I do not see "valid"
  expect: {status: passed}

- name: hidden text is not seen
  page: &hidden |
    <p>Welcome</p>
    <p style="display: none">Saved</p>
    <p style="visibility: hidden">Saved</p>
    <div style="opacity: 0"><p>Saved</p></div>
    <div style="height: 0; overflow: hidden"><p>Saved</p></div>
    <p hidden>Saved</p>
    <details><summary>More</summary><p>Saved</p></details>
    <dialog>Saved</dialog>
    <template><p>Saved</p></template>
    <script>const message = "Saved";</script>
  steps:
    - I see "Saved"
  expect: {status: failed, step: 1}

- name: hidden text counts as absent
  page: *hidden
  steps:
    - I do not see "Saved"
  expect: {status: passed}

- name: what was typed is not text on the page
  page: |
    <label>Title <input></label>
    <label>Notes <textarea></textarea></label>
  steps:
    - I type "Blue mug" into "Title"
    - I type "Blue mug" into "Notes"
    - I see "Blue mug"
  expect: {status: failed, step: 3}

- name: what was typed into rich text is not text on the page
  page: <div contenteditable role="textbox" aria-label="Message">Draft</div>
  steps:
    - I type "Blue mug" into "Message"
    - I see "Blue mug"
  expect: {status: failed, step: 2}

- name: absence fails when the text is there
  page: <p>Your card was declined today</p>
  steps:
    - I do not see "declined"
  expect: {status: failed, step: 1}

- name: elements are seen and counted by kind
  page: |
    <h1>Cart</h1>
    <img src="icon.svg" alt="Blue mug" width="16" height="16">
    <button>Remove</button><button>Remove</button><button>Remove</button>
    <button hidden>Remove</button><a href="next">Remove</a><button>Remove all</button>
  steps:
    - I see the "Cart" heading
    - I see the "Blue mug" image
    - I see 3 "Remove" buttons
    - I do not see the "Cart" button
  expect: {status: passed}

- name: a paragraph is not a heading
  page: <p>Cart</p>
  steps:
    - I see the "Cart" heading
  expect: {status: failed, step: 1}

- name: the absence of an element fails when it is there
  page: <button>Delete</button>
  steps:
    - I do not see the "Delete" button
  expect: {status: failed, step: 1}

- name: a count fails on too few
  page: <button>Remove</button><button>Remove</button><button hidden>Remove</button>
  steps:
    - I see 3 "Remove" buttons
  expect: {status: failed, step: 1}

- name: a count fails on too many
  page: <button>Remove</button><button>Remove</button><button>Remove</button><button>Remove</button>
  steps:
    - I see 3 "Remove" buttons
  expect: {status: failed, step: 1}
