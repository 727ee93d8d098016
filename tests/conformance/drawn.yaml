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
