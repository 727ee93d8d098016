- name: a form in a frame is found without being named
  page: <h1>Checkout</h1><iframe src="form"></iframe>
  pages:
    form: &form |
      <form method="post" action="hit/pay"><label>Card <input name="card"></label><button>Pay</button></form>
  steps: &pay
    - I type "4242" into "Card"
    - I click "Pay"
    - I see "Done"
  expect: {status: passed, hits: [POST pay card=4242]}

- name: a form in a slow frame of another origin, far down the page
  page: |
    <h1>Checkout</h1><div style="height: 2000px"></div>
    <iframe src="$OTHER/$CASE/form?delay=500" style="margin-left: 200px; border: 20px solid; padding: 30px"></iframe>
  pages:
    form: *form
  steps: *pay
  expect: {status: passed, hits: [POST pay card=4242]}

- name: a form in frames nested across origins
  page: <h1>Checkout</h1><iframe src="$OTHER/$CASE/middle" width="600" height="400"></iframe>
  pages:
    middle: <h2>Provider</h2><iframe src="$MAIN/$CASE/form"></iframe>
    form: *form
  steps: *pay
  expect: {status: passed, hits: [POST pay card=4242]}

- name: a frame that a click adds is searched
  page: |
    <button onclick="document.body.appendChild(document.createElement('iframe')).src = '$OTHER/$CASE/form'">Open</button>
  pages:
    form: *form
  steps:
    - I click "Open"
    - I type "4242" into "Card"
    - I press "Enter"
    - I see "Done"
  expect: {status: passed, hits: [POST pay card=4242]}

- name: text in a hidden frame is not seen
  page: |
    <h1>Checkout</h1>
    <iframe src="note" style="display: none"></iframe>
    <iframe src="$OTHER/$CASE/note" style="visibility: hidden"></iframe>
  pages:
    note: <p>Payment accepted</p>
  steps:
    - I see "Payment accepted"
  expect: {status: failed, step: 1}

- name: absence looks into frames
  page: <h1>Checkout</h1><iframe src="$OTHER/$CASE/note"></iframe>
  pages:
    note: <p>Card declined</p>
  steps:
    - I do not see "declined"
  expect: {status: failed, step: 1}

- name: equal targets in the page and in a frame are an error
  page: <button onclick="hit('page')">Pay</button><iframe src="$OTHER/$CASE/form"></iframe>
  pages:
    form: *form
  steps:
    - I see "Card"
    - I click "Pay"
  expect: {status: failed, step: 2}

- name: a target in a covered frame is left alone
  page: |
    <iframe src="$OTHER/$CASE/form"></iframe>
    <div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0" onclick="hit('cover')"></div>
  pages:
    form: *form
  steps:
    - I click "Pay"
  expect: {status: failed, step: 1}

- name: controls in nested shadow roots are found, with slotted names
  page: |
    <div id="outer"></div>
    <script>
      const card = outer.attachShadow({ mode: "open" });
      card.innerHTML = `<p>Secure payment</p><label for="f">Card</label><input id="f"><span>Pay</span>`;
      const inner = card.querySelector("span").attachShadow({ mode: "open" });
      inner.innerHTML = `<button><slot></slot></button>`;
      inner.querySelector("button").onclick = () => hit("pay", card.getElementById("f").value);
    </script>
  steps:
    - I see "Secure payment"
    - I type "4242" into "Card"
    - I click the "Pay" button
    - I see "Done"
  expect: {status: passed, hits: [POST pay 4242]}

- name: text that no slot shows is not seen
  page: |
    <div id="host">Payment accepted</div>
    <script>host.attachShadow({ mode: "open" }).innerHTML = "<p>Waiting</p>";</script>
  steps:
    - I see "Payment accepted"
  expect: {status: failed, step: 1}

- name: a frame whose document has no root element holds nothing
  page: |
    <p>Order 7</p>
    <iframe srcdoc="<script>document.documentElement.remove()</script>"></iframe>
  steps:
    - I see "Order 7"
    - I do not see "Refused"
  expect: {status: passed}
