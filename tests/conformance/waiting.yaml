- name: steps wait for what appears and goes
  page: |
    <button onclick="begin()">Start</button>
    <p id="spinner" hidden>Working</p>
    <button id="finish" hidden onclick="hit(spinner.hidden ? 'finish' : 'early')">Finish</button>
    <script>
      function begin() {
        spinner.hidden = false;
        setTimeout(() => (finish.hidden = false), 300);
        setTimeout(() => (spinner.hidden = true), 900);
      }
    </script>
  steps:
    - I click "Start"
    - I wait until the "Finish" button is visible
    - I wait until "Working" is gone
    - I click "Finish"
    - I see "Done"
  expect: {status: passed, hits: [POST finish]}

- name: waiting for what never appears fails
  page: <p>Working</p><button hidden>Finish</button>
  steps:
    - I wait until the "Finish" button is visible
  expect: {status: failed, step: 1}

- name: waiting for what never goes fails
  page: <p>Working</p>
  steps:
    - I wait until "Working" is gone
  expect: {status: failed, step: 1}

- name: a step waits beyond five seconds while the page is fetching
  page: <button onclick="hit('export?delay=6000')">Export</button>
  steps:
    - I click "Export"
    - I see "Done"
  expect: {status: passed, hits: [POST export]}

- name: a page that polls for ever does not hold steps up
  page: &polling |
    <p id="clock">0</p><button onclick="hit('save')">Save</button>
    <script>
      fetch("never");
      setInterval(() => fetch("echo?delay=150").then(() => clock.textContent++), 100);
      setInterval(() => fetch("echo", { method: "POST" }), 400);
    </script>
  steps:
    - I click "Save"
    - I see "Done"
    - I do not see "Error"
  expect: {status: passed, hits: [POST save]}

- name: a step still fails on a page that polls for ever
  page: *polling
  steps:
    - I see "Shipped"
  expect: {status: failed, step: 1}

- name: an optimistic message that is rolled back does not pass
  page: |
    <button onclick="save()">Save</button><p id="note"></p>
    <script>
      async function save() {
        note.textContent = "Stored";
        const answer = await fetch("hit/save?delay=700&status=500", { method: "POST" });
        if (!answer.ok) note.textContent = "Try again";
      }
    </script>
  steps:
    - I click "Save"
    - {then: I see "Stored", timeout: 2s}
  expect: {status: failed, step: 2, hits: [POST save]}

- name: absence waits for the error that a slow write brings
  page: |
    <button onclick="pay()">Pay</button>
    <script>
      function pay() {
        const request = new XMLHttpRequest();
        request.onload = () => say("Card declined");
        request.open("POST", "hit/pay?delay=700");
        request.send();
      }
    </script>
  steps:
    - I click "Pay"
    - {then: I do not see "declined", timeout: 2s}
  expect: {status: failed, step: 2, hits: [POST pay]}

- name: absence waits for a page that is still fetching its content
  page: |
    <h1>Orders</h1>
    <script>fetch("echo?delay=700").then(() => say("Overdue"));</script>
  steps:
    - {then: I do not see "Overdue", timeout: 2s}
  expect: {status: failed, step: 1}

- name: a click that seems to change nothing is sent once
  page: |
    <p>Basket</p>
    <button onclick="fetch('hit/order?delay=300', { method: 'POST' })">Order</button>
  steps:
    - I click "Order"
    - {then: I see "Thank you", timeout: 2s}
  expect: {status: failed, step: 2, hits: [POST order]}

- name: a slow submit is sent once
  page: <form method="post" action="hit/order?delay=1200&to=../thanks"><button>Order</button></form>
  pages:
    thanks: <h1>Thank you</h1>
  steps:
    - I click "Order"
    - I see "Thank you"
  expect: {status: passed, hits: [POST order]}

- name: a click waits for the script that attaches its handler
  page: <button id="save">Save</button><script async src="app.js?delay=800"></script>
  pages:
    app.js: save.onclick = () => hit("save");
  steps:
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save]}

- name: a click waits for a script that the loaded page adds
  page: |
    <button id="save">Save</button>
    <script>onload = () => (document.head.appendChild(document.createElement("script")).src = "app.js?delay=800");</script>
  pages:
    app.js: save.onclick = () => hit("save");
  steps:
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save]}

- name: a target that is drawn again while the step waits is found again
  page: |
    <p><button onclick="setTimeout(redraw, 500)">Start</button></p>
    <div id="view"><button disabled>Save</button></div>
    <script>const redraw = () => (view.innerHTML = `<button onclick="hit('save')">Save</button>`);</script>
  steps:
    - I click "Start"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save]}

- name: a step waits for what an animation that no script watches brings up
  page: |
    <style>@keyframes show { to { visibility: visible } }</style>
    <p style="visibility: hidden; animation: show 1ms 2500ms forwards">Welcome back</p>
  steps: [I see "Welcome back"]
  expect: {status: passed}
