- name: input is trusted
  page: |
    <label>Name <input id="field"></label><button id="send">Send</button>
    <script>
      const seen = new Set();
      for (const type of ["input", "keydown", "pointerdown", "mouseup", "click"]) {
        addEventListener(type, (event) => seen.add(event.isTrusted ? type : "forged"), true);
      }
      send.onclick = () => hit("send", [...seen].sort().join(" "));
    </script>
  steps:
    - I type "Ada" into "Name"
    - I press "End"
    - I click "Send"
    - I see "Done"
  expect: {status: passed, hits: [POST send click input keydown mouseup pointerdown]}

- name: double and right clicks arrive as such
  page: |
    <p ondblclick="hit('double')">Report</p>
    <p onclick="hit('wrong')" oncontextmenu="hit('right'); return false">Folder</p>
  steps:
    - I double-click "Report"
    - I right-click "Folder"
    - I see "Done with right"
  expect: {status: passed, hits: [POST double, POST right]}

- name: a step that is written twice acts twice
  page: <button onclick="hit('add')">Add</button>
  steps:
    - I click "Add"
    - I click "Add"
    - I see "Done"
  expect: {status: passed, hits: [POST add, POST add]}

- name: hovering opens a menu that stays open for the click
  page: |
    <style>nav { margin-top: 5em; width: 10em } nav a { display: none } nav:hover a { display: block }</style>
    <nav><span>Account</span><a href="hit/settings">Settings</a></nav>
  steps:
    - I hover over "Account"
    - I click "Settings"
    - I see "Done"
  expect: {status: passed, hits: [GET settings]}

- name: a target is scrolled to, clear of a fixed header and inside a scrolling box
  page: |
    <header style="position: fixed; inset: 0 0 auto; height: 120px; background: white" onclick="hit('wrong')">Shop</header>
    <div style="height: 1500px"></div>
    <button onclick="hit('upper')">Upper</button>
    <div style="height: 1500px"></div>
    <div style="height: 100px; overflow: auto">
      <div style="height: 800px"></div><button onclick="hit('lower')">Lower</button>
    </div>
  steps:
    - I click "Lower"
    - I click "Upper"
    - I see "Done with upper"
  expect: {status: passed, hits: [POST lower, POST upper]}

- name: a covered target fails and names what covers it
  page: |
    <button onclick="hit('pay')">Pay</button>
    <div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0; background: white" onclick="hit('cover')">
      We use some.
    </div>
  steps:
    - I click "Pay"
  expect: {status: failed, step: 1, error: [Cookies]}

- name: a target behind a modal dialog is left alone
  page: |
    <button onclick="hit('pay')">Pay</button>
    <dialog id="notice" aria-label="Notice" onclick="hit('cover')"><button>Close</button></dialog>
    <script>notice.showModal();</script>
  steps:
    - I click "Pay"
  expect: {status: failed, step: 1}

- name: a click waits until its target is uncovered and enabled
  page: |
    <button onclick="begin()">Start</button>
    <button id="pay" disabled onclick="hit('pay')">Pay</button>
    <div id="cover" hidden style="position: fixed; inset: 0" onclick="hit('cover')"></div>
    <script>
      function begin() {
        cover.hidden = false;
        setTimeout(() => (pay.disabled = false), 400);
        setTimeout(() => (cover.hidden = true), 800);
      }
    </script>
  steps:
    - I click "Start"
    - I click "Pay"
    - I see "Done"
  expect: {status: passed, hits: [POST pay]}

- name: a disabled button cannot be clicked
  page: <button disabled>Pay</button>
  steps:
    - I click "Pay"
  expect: {status: failed, step: 1}

- name: a button disabled through ARIA cannot be clicked
  page: <div role="button" aria-disabled="true" onclick="hit('wrong')">Pay</div>
  steps:
    - I click "Pay"
  expect: {status: failed, step: 1}

- name: a click waits until its target is still
  page: |
    <style>@keyframes slide { from { margin-left: 600px } } #pay { animation: slide 1s linear }</style>
    <p><button onclick="pay.hidden = false">Open</button></p>
    <button id="pay" hidden onclick="hit(this.getAnimations().length ? 'moving' : 'still')">Pay</button>
  steps:
    - I click "Open"
    - I click "Pay"
    - I see "Done"
  expect: {status: passed, hits: [POST still]}

- name: dragging works with HTML drag and drop
  page: |
    <style>div { width: 200px; padding: 30px; border: 1px solid }</style>
    <div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Write the report</div>
    <div ondragover="return false" ondrop="hit('wrong'); return false">Doing</div>
    <div ondragover="return false" ondrop="hit('drop', event.dataTransfer.getData('text/plain')); return false">Finished</div>
  steps:
    - I drag "Write the report" to "Finished"
    - I see "Done"
  expect: {status: passed, hits: [POST drop card]}

- name: dragging works with mouse events
  page: |
    <style>div { width: 200px; padding: 30px; border: 1px solid; user-select: none }</style>
    <div id="card">Write the report</div><div>Doing</div><div>Finished</div>
    <script>
      let held = false, moved = false;
      card.onmousedown = () => (held = true);
      onmousemove = (event) => (moved ||= held && event.buttons === 1);
      onmouseup = (event) => moved && hit("drop", event.target.textContent);
    </script>
  steps:
    - I drag "Write the report" to "Finished"
    - I see "Done"
  expect: {status: passed, hits: [POST drop Finished]}
