- name: a row scopes clicks, checks and controls with no name
  page: &table |
    <table>
      <tr><th>Pick</th><th>Product</th><th>State</th><th>Actions</th></tr>
      <tr><td><input type="checkbox" onchange="hit('wrong')"></td><td>Blue mug XL</td><td>In stock</td>
          <td><button onclick="hit('wrong')">Buy</button></td></tr>
      <tr><td><input type="checkbox" onchange="hit('wrong')"></td><td>Blue mug</td><td>In stock</td>
          <td><button onclick="hit('mug')">Buy</button></td></tr>
      <tr><td><input type="checkbox" onchange="hit('jug')"></td><td>Jug</td><td>Sold out</td><td></td></tr>
      <tr><td></td><td>Red bowl, large</td><td>In stock</td><td><button onclick="hit('wrong')">Buy</button></td></tr>
    </table>
  steps:
    - I click "Buy" in the row "Blue mug"
    - I check the checkbox in the row "Jug"
    - I see "Sold out" in the row "Jug"
    - I do not see "Sold out" in the row "Blue mug"
    - I see "Done with jug"
  expect: {status: passed, hits: [POST mug, POST jug]}

- name: a row without the button does not borrow its neighbour's
  page: *table
  steps:
    - I click "Buy" in the row "Jug"
  expect: {status: failed, step: 1}

- name: text of another row is not in the row
  page: *table
  steps:
    - I see "Sold out" in the row "Blue mug"
  expect: {status: failed, step: 1}

- name: a row needs a whole cell
  page: *table
  steps:
    - I click "Buy" in the row "Red bowl"
  expect: {status: failed, step: 1}

- name: absence fails in a missing scope
  page: *table
  steps:
    - I do not see "Sold out" in the row "Teapot"
  expect: {status: failed, step: 1}

- name: two rows of one name are an error
  page: |
    <table>
      <tr><td>Jug</td><td><button onclick="hit('first')">Buy</button></td></tr>
      <tr><td>Jug</td><td><button onclick="hit('second')">Buy</button></td></tr>
    </table>
  steps:
    - I click "Buy" in the row "Jug"
  expect: {status: failed, step: 1}

- name: rows made of divs and list items are rows
  page: |
    <style>.line { display: flex; gap: 2em }</style>
    <div>
      <div class="line"><div>Bowl</div><div>8.00</div><div><button onclick="hit('wrong')">Buy</button></div></div>
      <div class="line"><div>Mug</div><div>9.00</div><div><button onclick="hit('mug')">Buy</button></div></div>
    </div>
    <ul>
      <li><span>Plate</span> <button onclick="hit('wrong')">Buy</button></li>
      <li><span>Jug</span> <button onclick="hit('jug')">Buy</button></li>
    </ul>
  steps:
    - I click "Buy" in the row "Mug"
    - I click "Buy" in the row "Jug"
    - I see "Done with jug"
  expect: {status: passed, hits: [POST mug, POST jug]}

- name: a row of divs without the button does not grow to the list
  page: |
    <style>.line { display: flex; gap: 2em }</style>
    <div>
      <div class="line"><div>Bowl</div><div>8.00</div><div><button onclick="hit('wrong')">Buy</button></div></div>
      <div class="line"><div>Mug</div><div>9.00</div><div>Sold out</div></div>
    </div>
  steps:
    - I click "Buy" in the row "Mug"
  expect: {status: failed, step: 1}

- name: a fieldset, a region and a heading are sections
  page: |
    <fieldset><legend>Shipping</legend><button onclick="hit('wrong')">Edit</button></fieldset>
    <fieldset><legend>Billing</legend><button onclick="hit('fieldset')">Edit</button></fieldset>
    <section aria-label="Gift"><button onclick="hit('region')">Edit</button></section>
    <h2>Profile</h2>
    <h3>Photo</h3>
    <button onclick="hit('heading')">Edit</button>
    <h2>Security</h2>
    <button onclick="hit('wrong')">Edit</button>
  steps:
    - I click "Edit" in the "Billing" section
    - I click "Edit" in the "Gift" section
    - I click "Edit" in the "Profile" section
    - I see "Done with heading"
  expect: {status: passed, hits: [POST fieldset, POST region, POST heading]}

- name: a heading's section ends at the next heading of its rank
  page: |
    <h2>Profile</h2><p>Nothing to change</p>
    <h2>Security</h2><button onclick="hit('wrong')">Edit</button>
  steps:
    - I click "Edit" in the "Profile" section
  expect: {status: failed, step: 1}

- name: a missing section does not fall back to the page
  page: <h2>Shipping</h2><button onclick="hit('wrong')">Edit</button>
  steps:
    - I click "Edit" in the "Billing" section
  expect: {status: failed, step: 1}

- name: a form, a menu and a dialog are scopes
  page: |
    <button onclick="hit('wrong')">Delete</button>
    <form aria-label="Address"><button type="button" onclick="hit('form')">Delete</button></form>
    <div role="menu" aria-label="File"><div role="menuitem" onclick="hit('menu'); ask.showModal()">Delete</div></div>
    <dialog id="ask" aria-labelledby="question">
      <h2 id="question">Remove the file</h2><button onclick="ask.close(); hit('dialog')">Delete</button>
    </dialog>
  steps:
    - I click "Delete" in the "Address" form
    - I click "Delete" in the "File" menu
    - I click "Delete" in the "Remove the file" dialog
    - I see "Done with dialog"
  expect: {status: passed, hits: [POST form, POST menu, POST dialog]}

- name: next to is the smallest container that holds both
  page: |
    <main>
      <div><p>Jug</p><p><button onclick="hit('wrong')">Buy</button></p></div>
      <div><p>Blue mug</p><p><button onclick="hit('mug')">Buy</button></p></div>
      <div><button>Save</button><img src="icon.svg" width="16" height="16" onclick="hit('icon')"></div>
      <div><button>Undo</button><img src="icon.svg" width="16" height="16" onclick="hit('wrong')"></div>
    </main>
  steps:
    - I click "Buy" next to "Blue mug"
    - I click the icon next to "Save"
    - I see "Done with icon"
  expect: {status: passed, hits: [POST mug, POST icon]}

- name: next to is never the whole page
  page: |
    <header><p>Blue mug</p></header>
    <main><h1>Shop</h1><p>Many things are for sale.</p></main>
    <footer><button onclick="hit('wrong')">Buy</button></footer>
  steps:
    - I click "Buy" next to "Blue mug"
  expect: {status: failed, step: 1}
