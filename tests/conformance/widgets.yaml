- name: position follows the screen
  page: |
    <ul style="display:flex; flex-direction:column-reverse">
      <li>Jug <button onclick="hit('jug')">Edit</button><li>Mug <button onclick="hit('mug')">Edit</button>
    </ul>
  steps: [I click the first "Edit" button, I see "Jug" in the last row]
  expect: {status: passed, hits: [POST mug]}

- name: a row that is split over pinned columns is one row
  page: |
    <div role="grid" style="display:flex">
      <div><div role="row"><span role="gridcell">Jug</span></div><div role="row"><span role="gridcell">Mug</span></div></div>
      <div>
        <div role="row"><a role="gridcell" onclick="hit('jug')">Edit</a></div>
        <div role="row"><a role="gridcell" onclick="hit('mug')">Edit</a></div>
      </div>
    </div>
  steps: [I see 2 rows, I click "Edit" in the row "Mug", I do not see "Edit" in the row "Jug"]
  expect: {status: failed, step: 3, hits: [POST mug]}

- name: aria-checked beats a stale checked
  page: <label><input type="checkbox" checked aria-checked="false"> Alerts</label>
  steps: [the "Alerts" checkbox is checked]
  expect: {status: failed, step: 1}

- name: chips are a field's value, and a search is not
  page: |
    <label for="tags">Tags</label>
    <div style="border:1px solid; display:flex"><span style="background:#ddd">urgent ×</span><input id="tags" role="combobox" style="border:0"></div>
  steps: [the "Tags" field has the value "urgent", I type "fragile" into "Tags", the "Tags" contains "fragile"]
  expect: {status: failed, step: 3, error: [nothing has been chosen]}

- name: a unit beside a field is no part of its value, whose letter case counts
  page: <label>Code <span style="border:1px solid"><span>No.</span><input value="ab1" style="border:0"></span></label>
  steps: [the field has the value "ab1", the field has the value "AB1"]
  expect: {status: failed, step: 2}

- name: selecting what is selected does not undo it
  page: |
    <button aria-haspopup="listbox" aria-label="Extras" aria-controls="list" onclick="list.hidden = false">1 chosen</button>
    <div id="list" role="listbox" aria-multiselectable="true" hidden>
      <div role="option" aria-selected="true" onclick="hit('undone')">Tracking</div>
    </div>
  steps: [I select "Tracking" from "Extras", I see "Tracking"]
  expect: {status: passed}

- name: far text does not name a field
  page: <div style="position:absolute; left:600px; top:300px">Town</div><div style="position:absolute; top:0"><input></div>
  steps: [I type "Turku" into "Town"]
  expect: {status: failed, step: 1}

- name: loose words that fit two controls are ambiguous
  page: |
    <button onclick="hit('main')"><i class="icon-menu">☰</i></button>
    <span style="cursor:pointer" onclick="hit('row')"><i class="icon-row-menu">⋮</i></span>
  steps: [I click the menu icon]
  expect: {status: failed, step: 1, error: [ambiguous]}

- name: typing stops when the focus leaves the field
  page: |
    <label>User <input id="user" oninput="hit('spilt')"></label>
    <label>Pin <input type="password" onkeydown="0" oninput="value.length === 3 && user.focus()"></label>
  steps: [I type "secret99" into "Pin"]
  expect: {status: failed, step: 1, error: [the focus left]}

- name: typing stops when the focus leaves for another frame
  page: <label>Pin <input onkeydown="0" oninput="value.length === 3 && frames[0].user.focus()"></label><iframe src="inner"></iframe>
  pages: {inner: <input id="user" oninput="hit('spilt')">}
  steps: [I type "secret99" into "Pin"]
  expect: {status: failed, step: 1, error: [the focus left]}

- name: a field that is replaced after typing is filled again
  page: |
    <div id="form"><label>Town <input id="town" oninput="setTimeout(redraw, 300)"></label></div>
    <button onclick="hit('send', town.value)">Send</button>
    <script>const redraw = () => town.oninput && (form.innerHTML = "<label>Town <input id=town></label>")</script>
  steps: [I type "Turku" into "Town", I click "Send", I see "Done"]
  expect: {status: passed, hits: [POST send Turku]}

- name: a field that keeps being replaced is not sent
  page: |
    <div id="form" oninput="setTimeout(() => form.innerHTML += '', 900)"><label>Town <input id="town"></label></div>
    <button onclick="hit('send', town.value)">Send</button>
  steps: [I type "Turku" into "Town", I click "Send"]
  expect: {status: failed, step: 2, error: [keeps losing]}

- name: a scheduled redirect is not outrun
  page: <button onclick="hit('first').then(() => setTimeout(() => location = 'second', 2500))">Next</button>
  pages: {second: <button onclick="hit('second')">Next</button>}
  steps: [I click "Next", I click "Next", I see "Done with second"]
  expect: {status: passed, hits: [POST first, POST second]}

- name: what an action brings up for a moment is used at once
  page: |
    <button onclick="undo.hidden = false; setTimeout(() => undo.hidden = true, 1900)">Archive</button>
    <button id="undo" hidden onclick="hit('undo')">Undo</button>
  steps: [I click "Archive", I click "Undo", I see "Done"]
  expect: {status: passed, hits: [POST undo]}

- name: a key beside a button of its name must be called a key
  page: <button onclick="hit('button')">Delete</button><script>onkeydown = (event) => hit(event.key)</script>
  steps: [I press the "Delete" key, I press "Delete"]
  expect: {status: failed, step: 2, error: [ambiguous], hits: [POST Delete]}

- name: text that was typed into a search is not taken for its choice
  page: |
    <form role="search">
      <input role="combobox" aria-label="Port" aria-controls="ports" aria-expanded="true">
      <ul id="ports" role="listbox"><li role="option" onclick="hit('chosen')">Riga</ul>
    </form>
  steps: [I type "Riga" into "Port", I select "Riga" from "Port", I see "Done with chosen"]
  expect: {status: passed, hits: [POST chosen]}

- name: a form that is reset after typing is filled in again
  page: |
    <form id="form"><label>Ship <input id="ship"></label> <label>Port <input id="port"></label></form>
    <button onclick="hit('send', ship.value + '-' + port.value)">Send</button>
    <script>port.addEventListener("input", () => setTimeout(() => form.reset(), 900), {once: true})</script>
  steps: [I type "Alma" into "Ship", I type "Riga" into "Port", I click "Send", I see "Done with send"]
  expect: {status: passed, hits: [POST send Alma-Riga]}

- name: an answer that the page has taken is not typed into the next question
  page: |
    <div id="quiz">Question 1 <label>Answer <input id="answer"></label></div>
    <button onclick="hit('skip', 'with-' + answer.value)">Skip</button>
    <script>answer.oninput = () => answer.value[3] && setTimeout(() => quiz.innerHTML = quiz.innerHTML.replace("1", "2"), 900)</script>
  steps: [I type "Riga" into "Answer", I see "Question 2", I click "Skip", I see "Done with skip"]
  expect: {status: passed, hits: [POST skip with-]}

- name: a field that is replaced after its text was looked up is not sent empty
  page: |
    <div id="form"><label>Port <input id="port"></label></div><button onclick="hit('send')">Send</button>
    <script>port.oninput = () => port.value[3] && fetch("echo?q=" + port.value).then(() => form.innerHTML = form.innerHTML)</script>
  steps: [I type "Riga" into "Port", I click "Send"]
  expect: {status: failed, step: 2, error: [replaced the field]}
