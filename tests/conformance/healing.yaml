- name: a renamed button heals, with a new id, class and place
  page: |
    <form onsubmit="return false">
      <label>Email <input></label>
      <button id="enter" class="primary" onclick="hit('enter')">Sign in</button>
      <button type="button" onclick="hit('help')">Help</button>
    </form>
  steps:
    - {when: I click "Sign in", timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST enter]}
  changed:
    page: |
      <form onsubmit="return false">
        <label>Email <input></label>
        <button type="button" onclick="hit('help')">Help</button>
        <div><button id="b7" class="large" onclick="hit('enter')">Log in</button></div>
      </form>
    expect: {status: passed, healed: true, hits: [POST enter]}

- name: text that became an icon heals
  page: |
    <button onclick="hit('share')">Share</button>
    <button id="print" onclick="hit('print')">Print</button>
  steps:
    - {when: I click "Print", timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST print]}
  changed:
    page: |
      <button onclick="hit('share')">Share</button>
      <button id="print" onclick="hit('print')"><svg class="icon-print" width="16" height="16"></svg></button>
    expect: {status: passed, healed: true, hits: [POST print]}

- name: a link that became a button heals
  page: <a href="echo">Profile</a> <a href="hit/leave">Log out</a>
  steps:
    - {when: I click the "Log out" link, timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [GET leave]}
  changed:
    page: <a href="echo">Profile</a> <form method="post" action="hit/leave"><button>Log out</button></form>
    expect: {status: passed, healed: true, hits: [POST leave]}

- name: a relabelled field heals, and its sibling stays empty
  page: |
    <form>
      <label>First name <input name="first"></label> <label>Surname <input name="last"></label>
      <button type="button" onclick="hit('save', [form.first.value, form.last.value].join())">Save</button>
    </form>
  steps:
    - {when: I type "Lovelace" into "Surname", timeout: 300ms}
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: ["POST save ,Lovelace"]}
  changed:
    page: |
      <form>
        <label>First name <input name="first"></label> <label>Last name <input name="last"></label>
        <button type="button" onclick="hit('save', [form.first.value, form.last.value].join())">Save</button>
      </form>
    expect: {status: passed, healed: true, hits: ["POST save ,Lovelace"]}

- name: a heal stays in its row
  page: &basket |
    <table>
      <tr><td>Mug</td><td><button id="add-1" onclick="hit('mug')">Add to cart</button></td></tr>
      <tr><td>Jug</td><td><button id="add-2" onclick="hit('jug')">Add to cart</button></td></tr>
    </table>
  steps: &add
    - {when: I click "Add to cart" in the row "Mug", timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST mug]}
  changed:
    page: |
      <table>
        <tr><td>Jug</td><td><button id="add-1" onclick="hit('jug')">Add to basket</button></td></tr>
        <tr><td>Mug</td><td><button id="add-2" onclick="hit('mug')">Add to basket</button></td></tr>
      </table>
    expect: {status: passed, healed: true, hits: [POST mug]}

- name: a row that is gone is not healed to the row in its place
  page: *basket
  steps: *add
  expect: {status: passed, hits: [POST mug]}
  changed:
    page: |
      <table>
        <tr><td>Pan</td><td><button id="add-1" onclick="hit('pan')">Add to cart</button></td></tr>
        <tr><td>Jug</td><td><button id="add-2" onclick="hit('jug')">Add to cart</button></td></tr>
      </table>
    same_recording: true
    expect: {status: failed, step: 1}

- name: a removed button is not healed to the neighbour that took its place and id
  page: |
    <button id="b1" onclick="hit('save')">Save</button>
    <button id="b2" onclick="hit('draft')">Save as draft</button>
  steps: &save
    - {when: I click "Save", timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST save]}
  changed:
    page: <button id="b1" onclick="hit('draft')">Save as draft</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: a removed button is not healed to an unrelated one in its place
  page: <button class="tool" onclick="hit('save')">Save</button>
  steps: *save
  expect: {status: passed, hits: [POST save]}
  changed:
    page: <button class="tool" onclick="hit('invite')">Invite a friend</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: Save is not healed to Delete
  page: <button id="main" data-testid="main" onclick="hit('save')">Save</button>
  steps: *save
  expect: {status: passed, hits: [POST save]}
  changed:
    page: <button id="main" data-testid="main" onclick="hit('delete')">Delete</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: two close candidates are not chosen between
  page: <button class="tool" onclick="hit('export')">Export</button>
  steps:
    - {when: I click "Export", timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST export]}
  changed:
    page: |
      <button class="tool" onclick="hit('csv')">Export CSV</button>
      <button class="tool" onclick="hit('pdf')">Export PDF</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: a late button is waited for, though a look-alike is there
  page: &sign-in <button id="enter" onclick="hit('enter')">Sign in</button>
  steps:
    - I click "Sign in"
    - I see "Done"
  expect: {status: passed, hits: [POST enter]}
  changed:
    page: |
      <button id="enter" onclick="hit('look-alike')">Log in</button>
      <template id="late"><button onclick="hit('enter')">Sign in</button></template>
      <script>setTimeout(() => document.body.append(late.content), 1500)</script>
    same_recording: true
    expect: {status: passed, hits: [POST enter]}

- name: a check never heals
  page: *sign-in
  steps:
    - {then: the "Sign in" button is enabled, timeout: 300ms}
  expect: {status: passed}
  changed:
    page: &log-in <button id="enter" onclick="hit('enter')">Log in</button>
    same_recording: true
    expect: {status: failed, step: 1}

- name: an optional step never heals
  page: *sign-in
  steps:
    - {when: I click "Sign in", optional: true, timeout: 300ms}
    - I see 1 button
  expect: {status: passed, hits: [POST enter]}
  changed:
    page: *log-in
    same_recording: true
    expect: {status: passed}

- name: a scope never heals
  page: <fieldset id="billing"><legend>Billing</legend><button id="edit" onclick="hit('edit')">Edit</button></fieldset>
  steps:
    - {when: I click "Edit" in the "Billing" section, timeout: 300ms}
    - I see "Done"
  expect: {status: passed, hits: [POST edit]}
  changed:
    page: |
      <fieldset id="billing"><legend>Payment</legend><button id="edit" onclick="hit('edit')">Edit</button></fieldset>
    same_recording: true
    expect: {status: failed, step: 1}

- name: remember never heals
  page: <dl><dt>Order number</dt><dd id="order">A-17</dd></dl>
  steps:
    - {when: I remember "Order number" as "order", timeout: 300ms}
    - I see "{{order}}"
  expect: {status: passed}
  changed:
    page: <dl><dt>Order no.</dt><dd id="order">A-17</dd></dl>
    same_recording: true
    expect: {status: failed, step: 1}
