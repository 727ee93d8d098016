- name: a list with no roles, a slider, a code and a tree
  page: |
    <style>
      #list { position: absolute; background: white; border: 1px solid; cursor: pointer }
      #size { width: 140px; border: 1px solid; cursor: pointer; display: flex; justify-content: space-between }
      #code input { width: 24px }
    </style>
    <div>Size</div><div id="size" tabindex="0" onclick="list.hidden = !list.hidden"><span id="chosen">Small</span><span>▾</span></div>
    <div id="list" hidden onclick="chosen.textContent = event.target.textContent; hidden = true"><div>Small</div><div>Large</div></div>
    <p id="volume">Volume</p>
    <div role="slider" aria-labelledby="volume" aria-valuenow="30" tabindex="0" style="width: 20px; height: 20px; background: teal"
      onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)"></div>
    <p>Code</p><div id="code"><input maxlength="1"><input maxlength="1"><input maxlength="1"><input maxlength="1"></div>
    <div role="tree"><div role="treeitem" aria-expanded="false">
      <span onclick="parentNode.ariaExpanded = true; nodes.hidden = false">▸</span> <span>Europe</span>
      <div role="group" id="nodes" hidden><div role="treeitem"><input type="checkbox"> France</div></div>
    </div></div>
  steps:
    - '"Size" offers "Large"'
    - I select "Large" from "Size"
    - '"Size" shows "Large"'
    - I set the "Large" dropdown to "Small"
    - '"Size" shows "Small"'
    - I set "Volume" to "70"
    - '"Volume" has the value "70"'
    - I type "4829" into "Code"
    - '"Code" has the value "4829"'
    - I expand "Europe"
    - I check the "France" node
    - '"France" is checked'
    - I set "Volume" to "72"
  expect: {status: failed, step: 13, error: [stops at]}

- name: pieces of a control, a diagram's label, icons, lookalikes and markup name their elements
  page: |
    <div role="menuitem" style="display: flex; gap: 20px" onclick="hit('import')"><span>Import</span><span>Ctrl+I</span></div>
    <svg height="40"><g><rect width="90" height="30" fill="silver" onclick="hit('node')"/><text x="5" y="20" pointer-events="none">Logger</text></g></svg>
    <a class="menu-opener" href="#" onclick="hit('wrong')"><i class="icon-caret" style="padding: 8px"></i></a>
    <a href="#" onclick="hit('menu')"><i class="icon-bars" style="padding: 8px"></i></a>
    <ul class="tabs"><li class="tab active"><a href="#">Details</a><li class="tab"><a href="#" onclick="hit('tab')">Billing</a></ul>
    <p id="basket"><b style="display: inline-block">$</b><b style="display: inline-block">12</b><b style="display: inline-block">.50</b></p>
    <input name="order[town]"><button data-testid="save" onclick="hit('save')">Keep</button>
  steps:
    - I click the "Import" menu item
    - I click "Logger"
    - I click the menu icon
    - the "Details" tab is selected
    - I click the "Billing" tab
    - I see "$12.50" in the element "#basket"
    - I fill in "order[town]" with "Turku"
    - I click the test id "save"
    - I see "Done with save"
  expect: {status: passed, hits: [POST import, POST node, POST menu, POST tab, POST save]}

- name: the end of a denial is no piece of a control
  page: |
    <button style="display: flex; gap: 20px" onclick="hit('wrong')"><span>Don't</span><span>save</span></button>
  steps: [I click "Save"]
  expect: {status: failed, step: 1}

- name: below takes the nearest, and never the namesake under another heading
  page: |
    <h3>Jug</h3><button onclick="hit('jug')">Ship</button><h3>Mug</h3><p>Sold out</p><h3>Pot</h3><button onclick="hit('pot')">Ship</button>
    <p><span>Left</span> <button onclick="hit('near')">Go</button> <button>Go</button></p>
  steps:
    - I click "Ship" below "Jug"
    - I click "Go" right of "Left"
    - I see "Sold out" below "Mug"
    - I do not see "Sold out" above "Mug"
    - I click "Ship" below "Mug"
  expect: {status: failed, step: 5, hits: [POST jug, POST near]}

- name: a tab that is not selected proves no absence
  page: |
    <div role="tablist"><button role="tab" aria-selected="true">Details</button><button role="tab" aria-selected="false">Billing</button></div>
    <div role="tabpanel">Two parcels</div>
  steps: [I see "Two parcels" in the "Details" tab, I do not see "Overdue" in the "Billing" tab]
  expect: {status: failed, step: 2, error: [could not find]}

- name: a web component states its role through its internals, and its label reaches the input inside it
  page: |
    <label>Alerts <x-switch></x-switch></label><h3>Speed</h3><x-tab>History</x-tab>
    <script>
      customElements.define("x-switch", class extends HTMLElement {
        static formAssociated = true;
        constructor() { super(); this.attachInternals(); this.attachShadow({mode: "open"}).innerHTML = "<input type=checkbox role=switch>"; }
      });
      customElements.define("x-tab", class extends HTMLElement {
        constructor() {
          super();
          const internals = Object.assign(this.attachInternals(), {role: "tab", ariaSelected: "false"});
          this.addEventListener("click", () => { internals.ariaSelected = "true"; this.style.color = "red"; });
        }
      });
    </script>
  steps:
    - I check the "Alerts" switch
    - the "History" tab is not selected
    - I click the "History" tab
    - the "History" tab is selected
    - I uncheck the "Speed" switch
  expect: {status: failed, step: 5, error: [could not find]}

- name: a field that is transparent under its resting label can be typed into, and a hidden one cannot
  page: |
    <style>.field { position: relative; width: 200px } .field span { position: absolute } input:not(:focus):placeholder-shown { opacity: 0 }</style>
    <div class="field"><span>Email</span><input aria-label="Email" placeholder=" "></div>
    <div class="field"><input aria-label="Token" placeholder=" "></div>
  steps: [I type "ada" into "Email", '"Email" has the value "ada"', the "Token" field is visible]
  expect: {status: failed, step: 3}

- name: a label reaches what is drawn in place of its field
  page: |
    <div><label for="tags">Tags</label><div><p>Separate them by commas.</p><input id="tags" hidden><ul><li><input oninput="hit('tags')"></li></ul></div></div>
    <div><label for="code">Value</label><div id="code" style="display: flex"><b>1</b><div contenteditable style="width: 200px"></div></div></div>
    <input placeholder="Search all pages…">
  steps: [I type "a" into "Tags", I type "42" into "Value", I type "rye" into "Search all pages", '"Value" has the value "42"']
  expect: {status: passed, hits: [POST tags]}

- name: an icon with no name is known by its shape
  page: |
    <style>svg { width: 20px; height: 20px; fill: none; stroke: black; stroke-width: 2 }</style>
    <button onclick="hit('cross')"><svg viewBox="0 0 24 24"><path d="M5 5L19 19M19 5L5 19"/></svg></button>
    <button onclick="hit('plus')"><svg viewBox="0 0 24 24"><path d="M12 4V20M4 12H20"/></svg></button>
    <button onclick="hit('minus')"><svg viewBox="0 0 24 24"><path d="M4 12H20"/></svg></button>
    <button onclick="hit('down')"><svg viewBox="0 0 24 24"><path d="M6 9l6 6 6-6"/></svg></button>
    <button onclick="hit('right')"><svg viewBox="0 0 24 24"><path d="M9 6l6 6-6 6"/></svg></button>
    <button onclick="hit('menu')"><svg viewBox="0 0 24 24"><path d="M3 6H21M3 12H21M3 18H21"/></svg></button>
    <button onclick="hit('more')"><svg viewBox="0 0 24 24"><circle cx="12" cy="5" r="1"/><circle cx="12" cy="12" r="1"/><circle cx="12" cy="19" r="1"/></svg></button>
    <button onclick="hit('wrong')"><svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="9" fill="black"/></svg></button>
  steps:
    - I click the plus button
    - I click the close icon
    - I click the minus icon
    - I click the down arrow
    - I click the right arrow
    - I click the hamburger
    - I click the more icon
    - I see 8 buttons
  expect: {status: passed, hits: [POST plus, POST cross, POST minus, POST down, POST right, POST menu, POST more]}

- name: a panel with no ARIA state is expanded by what a click shows
  page: |
    <style>h3 { cursor: pointer }</style>
    <h3 onclick="this.nextElementSibling.hidden ^= true">Delivery</h3><p>Three days</p>
    <h3 onclick="this.nextElementSibling.hidden ^= true">Returns</h3><p hidden>Thirty days</p>
    <h3 onclick="">Broken</h3>
  steps:
    - I expand "Returns"
    - I expand "Delivery"
    - I see "Three days"
    - I collapse "Returns"
    - I do not see "Thirty days"
    - I expand "Broken"
  expect: {status: failed, step: 6, error: [did not expand]}

- name: a click on words is not a click on the checkbox beside them
  page: |
    <table><tr><th><input type="checkbox" onclick="hit('wrong')"></th><th id="product">Product</th></tr></table>
    <script>product.addEventListener("click", () => hit("sort"))</script>
  steps: [I click "Product", the checkbox is unchecked]
  expect: {status: passed, hits: [POST sort]}

- name: a row may hold two pairs of a header and its value
  page: <table><tr><th>Priority:</th><td>major</td><th>Milestone:</th><td>1.0</td></tr></table>
  steps: ['"Priority" shows "major"', '"Milestone" shows "1.0"']
  expect: {status: passed}

- name: a list may act on a choice and go back to its prompt, but not ignore it
  page: |
    <label>Add a filter <select onchange="filters.append(this.value); this.value = ''"><option></option><option>Owner</option></select></label>
    <label>Carrier <select onchange="this.value = ''"><option></option><option>Sea</option></select></label><p id="filters"></p>
  steps: [I select "Owner" from "Add a filter", I select "Sea" from "Carrier"]
  expect: {status: failed, step: 2, error: [did not keep]}

- name: what a component hides from childNodes is still on the page
  page: |
    <div id="card"><p>Overdue</p></div>
    <script>Object.defineProperty(card, "childNodes", {get: () => []})</script>
  steps: [I do not see "Overdue"]
  expect: {status: failed, step: 1}

- name: an icon is not known by another name that is only a word of its label
  page: <button aria-label="Delete account" onclick="hit('wrong')"><svg width="16" height="16"><rect width="16" height="16"/></svg></button>
  steps: [I click the profile icon]
  expect: {status: failed, step: 1}

- name: a cross that deletes is no close button, and a button that deletes is no expander
  page: |
    <table><tr aria-expanded="false"><td><button aria-label="Delete" onclick="hit('wrong')">🗑</button></td><td>Order 7</td>
      <td><button aria-label="Expand" onclick="this.closest('tr').ariaExpanded = true">▸</button></td></tr></table>
    <div role="dialog"><h2>Files</h2><p>report.pdf <button aria-label="Delete report.pdf" onclick="hit('wrong')">×</button></p>
      <button onclick="this.parentNode.remove()">Close</button></div>
  steps: [I close the dialog, I expand the row "Order 7", the row "Order 7" is expanded]
  expect: {status: passed}

- name: a checkbox that is drawn again unchecked was not checked
  page: <p id="gift"><label><input type="checkbox" onchange="gift.innerHTML = gift.innerHTML"> Gift</label></p>
  steps: [I check "Gift"]
  expect: {status: failed, step: 1, error: [still unchecked]}

- name: below does not reach the only namesake if it is in another row
  page: <ul><li><b>Mug</b><div>Locked</div></li><li><b>Jug</b><div><button onclick="hit('wrong')">Delete</button></div></li></ul>
  steps: [I see "Jug" below "Mug", I click "Delete" below "Mug"]
  expect: {status: failed, step: 2}

- name: text in another row is not seen below this one
  page: <ul><li><b>Mug</b><div>In stock</div></li><li><b>Jug</b><div>Sold out</div></li></ul>
  steps: [I see "In stock" below "Mug", I see "Sold out" below "Mug"]
  expect: {status: failed, step: 2}

- name: a class that denies being active does not select a tab
  page: <div class="tabs"><a href="#" class="tab not-active">One</a> <a href="#" class="tab active">Two</a></div>
  steps: [the "Two" tab is selected, the "One" tab is selected]
  expect: {status: failed, step: 2}

- name: a square before a node's words is its checkbox, and not its expander
  page: |
    <ul role="tree"><li role="treeitem" aria-expanded="false" aria-selected="false" onclick="this.ariaExpanded = true; hit('open')">
      <i style="display: inline-block; width: 16px; height: 16px; border: 1px solid grey"
        onclick="event.stopPropagation(); this.style.background = 'blue'; hit('check')"></i> Europe</li></ul>
  steps: [I expand "Europe", I check "Europe", '"Europe" is unchecked']
  expect: {status: failed, step: 3, hits: [POST open, POST check]}

- name: a switch with no role, a slider with no keys, and a label in the cell before
  page: |
    <style>
      .pill { position: relative; width: 40px; height: 20px; border-radius: 10px; background: gray; cursor: pointer }
      .pill i { position: absolute; left: 2px; top: 2px; width: 16px; height: 16px; background: white }
      .pill.yes i { left: 22px }
    </style>
    <p>Reminders</p><div class="pill" onclick="classList.toggle('yes')"><i></i></div>
    <p>Discount</p>
    <div role="slider" aria-valuemin="0" aria-valuemax="50" aria-valuenow="5" style="width: 500px; height: 12px; background: teal"
      onclick="ariaValueNow = Math.round(event.offsetX / 10)"></div>
    <table><tr><td><select><option>Name</option></select><th>Descending:<td><input type="checkbox"></table>
    <label>Run time (e.g. 20s, 3m) <input></label>
  steps:
    - the "Reminders" switch is unchecked
    - I toggle the "Reminders" switch
    - the "Reminders" switch is checked
    - I set the "Discount" slider to "40"
    - I check "Descending"
    - I type "6s" into "Run time"
    - the "Reminders" switch is unchecked
  expect: {status: failed, step: 7}

- name: the arrow of a node with a checkbox, of a header and of a pager is what is clicked
  page: |
    <div><span style="cursor: pointer" onclick="nodes.hidden = false">▸</span><label><input type="checkbox" onclick="hit('wrong')">Receipts</label></div>
    <div id="nodes" hidden>January</div>
    <table><tr><th>Fee <span style="display: inline-grid; cursor: pointer" class="sorter">
      <svg width="10" height="10" onclick="hit('wrong')"></svg><svg width="10" height="10" onclick="hit('down'); fees.append(fees.rows[0])"></svg>
    </span><tbody id="fees"><tr><td>1<tr><td>2</table>
    <ul style="display: flex"><li><button onclick="hit('wrong')">‹</button><li>Page 1<li><button onclick="hit('next')">›</button></ul>
  steps:
    - I expand "Receipts"
    - I sort by "Fee" descending
    - I click the right arrow next to "Page 1"
    - I see "Done with next"
  expect: {status: passed, hits: [POST down, POST next]}

- name: a field that selects its text just after it gets the focus keeps all that is typed
  page: |
    <label>City <input onkeydown="0" oninput="if (!window.once) { once = true; select() }"></label>
  steps: [I type "Berlin" into "City", '"City" has the value "Berlin"']
  expect: {status: passed}

- name: the next field's label is not a field's value
  page: |
    <div><div>Room</div><div><input value="Studio"></div></div><div><div>Spare room</div><div><input></div></div>
  steps: ['"Room" shows "Studio"', '"Room" shows "Spare room"']
  expect: {status: failed, step: 2}

- name: a struck-out price is not the value
  page: <dl><dt>Total<dd><del>$12.50</del> Free</dl>
  steps: ['"Total" shows "Free"', the "Total" is 12.50]
  expect: {status: failed, step: 2}

- name: a cell in the colour of its background has no value
  page: <table><tr><th>State<tr><td>Paid<tr><td style="color:white">Paid</table>
  steps: [every value in the "State" column is "Paid"]
  expect: {status: failed, step: 1}

- name: a field that closes brackets by itself holds just what was typed
  page: |
    <label>Query <input onkeydown="if (event.key == '(') { event.preventDefault(); setRangeText('()', selectionStart, selectionEnd, 'end'); selectionEnd-- }"></label>
  steps: [I type "sum(up)" into "Query", '"Query" has the value "sum(up)"']
  expect: {status: passed}

- name: a character that a field refuses as a key is not put in another way
  page: <label>Name <input onkeypress="return /[a-z]/i.test(event.key)"></label>
  steps: [I type "O'Brien" into "Name"]
  expect: {status: failed, step: 1, error: [OBrien]}
