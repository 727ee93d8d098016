- name: text is appended, typed at the focus and pasted, and joined actions run in order
  page: |
    <label>Town <input id="town" value="Tur"></label><label>Count <input id="count" type="number" value="1"></label>
    <label>Note <textarea id="note"></textarea></label>
    <button onclick="navigator.clipboard.writeText('K7')">Copy</button>
    <button onclick="hit('save', [town.value, count.value, note.value].join())">Save</button>
  steps:
    - I append "ku" to "Town", append "2" to "Count" and click "Note"
    - I type "a "
    - I click "Copy"
    - the clipboard is "K7"
    - I paste into "Note"
    - I paste "!" into "Note"
    - I press "Save"
    - I see "Done"
  expect: {status: passed, hits: ["POST save Turku,12,a K7!"]}

- name: clicks with a modifier and at a position, a drag by an offset, and scrolling
  page: |
    <button onclick="say('Shift ' + event.shiftKey + ' Control ' + event.ctrlKey)">Pick</button>
    <div role="img" aria-label="Map" style="width: 200px; height: 60px; background: teal"
      onclick="say('At ' + Math.round(event.offsetX / 10) + ' ' + Math.round(event.offsetY / 10))"></div>
    <p onmousedown="from = event.clientX; addEventListener.call(window, 'mouseup', (up) => say('Moved ' + (up.clientX - from)), {once: true})"
      style="width: 60px; user-select: none">Grip</p>
    <h2>Terms</h2>
    <div style="height: 80px; overflow: auto" onscroll="agree.disabled = scrollTop < 900"><p style="height: 1000px">Long</p></div>
    <button id="agree" disabled>Agree</button>
  steps:
    - I shift-click "Pick"
    - I see "Shift true Control false"
    - I click "Pick"
    - I see "Shift false Control false"
    - I click the "Map" image at 30, 20
    - I see "At 3 2"
    - I drag "Grip" 50 pixels right
    - I see "Moved 50"
    - I scroll down in "Terms"
    - '"Agree" is disabled'
    - I scroll to the end of "Terms"
    - '"Agree" is enabled'
  expect: {status: passed}

- name: expand, toggle, close, sort and deselect each end in the state that they name
  page: |
    <details><summary>More</summary>Inside</details><label><input type="checkbox"> Alerts</label>
    <select multiple aria-label="Extras"><option selected>Gift<option selected>Card</select>
    <table><tr><th onclick="body.append(...[...body.rows].reverse())">Price</tr>
    <tbody id="body"><tr><td>1<tr><td>2<tr><td>3</table>
    <div role="dialog" id="notice">Notice <span style="cursor: pointer" onclick="notice.hidden = true">×</span></div>
  steps:
    - I close the dialog
    - I do not see "Notice"
    - I expand "More"
    - I expand "More"
    - I see "Inside"
    - I toggle "Alerts"
    - '"Alerts" is checked'
    - I remove "Gift" from "Extras"
    - '"Extras" shows "Card"'
    - I sort by "Price" ascending
    - '"1" is above "3"'
    - I deselect "Gift" from "Extras"
  expect: {status: failed, step: 12, error: ['holds "Card"']}

- name: a dialog that stays is not closed
  page: <div role="dialog">Notice <button aria-label="Close">×</button></div>
  steps: [I close the dialog, I see "Notice"]
  expect: {status: failed, step: 1, error: [is still there]}

- name: a page that asks is stayed on, left, and left unasked
  page: |
    <label>Draft <input></label><a href="next">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>
  pages:
    next: <h1>Next</h1><a href="./">Back</a>
  steps:
    - I type "x" into "Draft"
    - I click "Leave"
    - I stay on the page
    - '"Draft" has the value "x"'
    - I click "Leave"
    - I leave the page
    - I click "Back"
    - I click "Leave"
    - I see "Next"
  expect: {status: passed}

- name: a write that fails offline does not count, and a cookie is set
  page: |
    <button onclick="fetch('hit/save', {method: 'POST'}).then(() => say('Sent'), () => say('Queued'))">Save</button>
  steps:
    - I go offline
    - I click "Save"
    - I see "Queued"
    - I go online
    - I set the cookie "theme" to "dark"
    - the cookie "theme" is "dark"
    - the cookie "other" does not exist
    - I open "$CASE/echo"
    - I see "theme=dark"
  expect: {status: passed}

- name: a row's hidden button is hovered for, and a virtual list is scrolled to its row
  page: |
    <style>li button { display: none } li:hover button { display: inline }</style>
    <ul><li>Jug <button onclick="hit('jug')">Remove</button><li>Mug <button onclick="hit('mug')">Remove</button></ul>
    <div id="port" style="height: 120px; overflow: auto"><div id="rows" style="height: 3000px; position: relative"></div></div>
    <script>
      const row = (at) => `<div role="row" style="position: absolute; top: ${at * 30}px"><span>Crate ${at}</span> <button onclick="hit('ship-${at}')">Ship</button></div>`;
      (port.onscroll = () => rows.innerHTML = [0, 1, 2, 3, 4].map((at) => row(at + Math.floor(port.scrollTop / 30))).join(""))();
    </script>
  steps: [I click "Remove" in the row "Mug", I click "Ship" in the row "Crate 17", I see "Done with ship-17"]
  expect: {status: passed, hits: [POST mug, POST ship-17]}

- name: a lazy frame, a frame without scripts and a poll that never rests
  page: |
    <iframe sandbox="allow-forms" src="form"></iframe><div style="height: 9000px"></div><iframe loading="lazy" src="far"></iframe>
    <script>(async () => { for (;;) await fetch("echo?delay=100") })()</script>
  pages:
    form: <!doctype html><form action="echo"><label>Note <input name="note"></label><button>Send</button></form>
    far: <!doctype html>Far away
  steps: [I type "x" into "Note", I click "Send", I see "note=x", I do not see "Lost", I see "Far away"]
  expect: {status: passed}
