- name: the sentence, not the keyword, decides whether a step checks
  page: <button onclick="hit('save')">Save</button>
  steps:
    - then: I click "Save"
    - given: I see "Done"
  expect: {status: passed, hits: [POST save]}

- name: a test with no check is not verified
  page: <button>Save</button>
  steps:
    - then: I click "Save"
  expect: {status: not_verified}

- name: an optional check confirms nothing
  page: <h1>Shop</h1>
  steps:
    - {then: I see "Shop", optional: true}
  expect: {status: not_verified}

- name: an optional step acts when it can and is passed over when it cannot
  page: <button onclick="hit('decline')">No thanks</button>
  steps:
    - {when: I click "Accept cookies", optional: true, timeout: 500ms}
    - {when: I click "No thanks", optional: true}
    - I see "Done"
  expect: {status: passed, hits: [POST decline]}

- name: a failure stops the steps but not the clean-up
  page: <button onclick="hit('wrong')">Order</button><button onclick="hit('clean')">Empty the cart</button>
  steps:
    - I see "In stock"
    - I click "Order"
  after:
    - I click "Empty the cart"
    - I see "Done"
  expect: {status: failed, step: 1, hits: [POST clean], after: [passed, passed]}

- name: a check in the clean-up verifies nothing
  page: <button>Save</button>
  steps:
    - I click "Save"
  after:
    - I see "Save"
  expect: {status: not_verified, after: [passed]}

- name: shared steps take arguments and are numbered in place
  page: <label>City <input id="city"></label><button onclick="hit('save', city.value)">Save</button>
  files:
    address.steps.yaml: |
      steps:
        - I type "{{city}}" into "City"
        - I click "Save"
  steps:
    - use: $CASE/address
      with: {city: "Lyon for {{customer}}"}
    - I see "Done"
    - {then: I see "Shipped", timeout: 500ms}
  expect: {status: failed, step: 4, hits: [POST save Lyon for Ada]}

- name: a placeholder's value is data
  page: |
    <label>Name <input id="field"></label><label>Other <input oninput="hit('wrong')"></label>
    <button onclick="hit('save', field.value)">Save</button>
  steps:
    - I type "{{awkward}}" into the "Name" field
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: ['POST save x" into the "Other" field {{customer}}']}

- name: unique is one lower-case alphanumeric value an attempt
  page: |
    <label>First <input id="first"></label><label>Second <input id="second"></label>
    <button onclick="hit('same', first.value === second.value && /^[a-z0-9]+$/.test(first.value))">Compare</button>
  steps:
    - I type "{{unique}}" into "First"
    - I type "{{unique}}" into "Second"
    - I click "Compare"
    - I see "Done"
  expect: {status: passed, hits: [POST same true]}

- name: dates are ISO and count in days from today
  page: |
    <label>Stay <input id="stay"></label><button onclick="book()">Book</button>
    <script>
      function book() {
        const day = 24 * 3600 * 1000;
        const [from, to] = stay.value.split(" ").map((date) => Date.parse(date + "T12:00:00Z"));
        hit(Math.abs(from - Date.now()) < 1.5 * day ? "book" : "wrong", (to - from) / day);
      }
    </script>
  steps:
    - I type "{{today}} {{today+3d}}" into "Stay"
    - I click "Book"
    - I see "Done"
  expect: {status: passed, hits: [POST book 3]}

- name: a one-time code follows RFC 6238
  page: |
    <label>Code <input id="code"></label><button onclick="verify()">Verify</button>
    <script>
      async function codeAt(period) {
        const secret = new TextEncoder().encode("12345678901234567890");
        const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-1" }, false, ["sign"]);
        const counter = new DataView(new ArrayBuffer(8));
        counter.setUint32(4, period);
        const mac = new DataView(await crypto.subtle.sign("HMAC", key, counter));
        return String((mac.getUint32(mac.getUint8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
      }
      async function verify() {
        const now = Math.floor(Date.now() / 30000);
        hit("valid", [await codeAt(now), await codeAt(now - 1)].includes(code.value));
      }
    </script>
  steps:
    - I type "{{totp.otp}}" into "Code"
    - I click "Verify"
    - I see "Done"
  expect: {status: passed, hits: [POST valid true]}
