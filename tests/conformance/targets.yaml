- name: any one of an element's names is enough
  page: |
    <button aria-label="Close the panel" onclick="hit('label')">×</button>
    <button title="Print" onclick="hit('title')">P</button>
    <button onclick="hit('alt')"><img src="icon.svg" alt="Share" width="16" height="16"></button>
    <button aria-label="Send the message" onclick="hit('text')">Go</button>
    <span id="caption">Archive</span><button aria-labelledby="caption" onclick="hit('labelledby')">A</button>
    <input type="button" value="Export" onclick="hit('value')">
  steps:
    - I click "Close the panel"
    - I click "Print"
    - I click "Share"
    - I click "Go"
    - I click the "Archive" button
    - I click the "Export"
    - I see "Done with value"
  expect: {status: passed, hits: [POST label, POST title, POST alt, POST text, POST labelledby, POST value]}

- name: a kind tells elements of one name apart
  page: |
    <h2>Orders</h2>
    <a href="#" onclick="hit('link'); return false">Orders</a>
    <button onclick="hit('button')">Orders</button>
    <div role="tablist"><div role="tab" onclick="hit('tab')">Orders</div></div>
    <div role="menu"><div role="menuitem" onclick="hit('item')">Orders</div></div>
    <div role="listbox" aria-label="Views"><div role="option" onclick="hit('option')">Orders</div></div>
  steps:
    - I click the "Orders" link
    - I click the "Orders" button
    - I click the "Orders" tab
    - I click the "Orders" menu item
    - I click the "Orders" option
    - I see "Done with option"
  expect: {status: passed, hits: [POST link, POST button, POST tab, POST item, POST option]}

- name: a target of another kind is left alone
  page: <button onclick="hit('wrong')">Orders</button>
  steps:
    - I click the "Orders" link
  expect: {status: failed, step: 1}

- name: Save is not Don't save
  page: |
    <button onclick="hit('wrong')">Don't save</button>
    <button onclick="hit('wrong')">Save as draft</button>
  steps:
    - I click "Save"
  expect: {status: failed, step: 1}

- name: a whole name wins, icons aside
  page: |
    <button onclick="hit('wrong')">Don't save</button>
    <button onclick="hit('save')"><img src="icon.svg" alt="Disk" width="16" height="16"> Save</button>
    <button onclick="hit('next')">Next <span aria-hidden="true">→</span></button>
  steps:
    - I click "Save"
    - I click "Next"
    - I see "Done with next"
  expect: {status: passed, hits: [POST save, POST next]}

- name: a control beats plain text, and plain text can be clicked
  page: |
    <h1 onclick="hit('wrong')">Sign in</h1>
    <button onclick="hit('control')">Sign in</button>
    <div onclick="hit('plain')">Show more</div>
  steps:
    - I click "Sign in"
    - I click "Show more"
    - I see "Done with plain"
  expect: {status: passed, hits: [POST control, POST plain]}

- name: visible text beats an icon's alt
  page: |
    <a href="hit/wrong"><img src="icon.svg" alt="Home" width="16" height="16"></a>
    <a href="hit/text">Home</a>
  steps:
    - I click "Home"
    - I see "Done"
  expect: {status: passed, hits: [GET text]}

- name: two equally good buttons are an error
  page: <button onclick="hit('first')">Delete</button><button onclick="hit('second')">Delete</button>
  steps:
    - I click "Delete"
  expect: {status: failed, step: 1, error: [Delete]}

- name: the error lists both of two equally good targets
  page: <a href="hit/march">Invoice for March</a> <a href="hit/april">Invoice for April</a>
  steps:
    - I click the link containing "Invoice"
  expect: {status: failed, step: 1, error: [Invoice for March, Invoice for April]}

- name: links to one address count as one
  page: <nav><a href="hit/pricing">Pricing</a></nav><footer><a href="/$CASE/hit/pricing">Pricing</a></footer>
  steps:
    - I click "Pricing"
    - I see "Done"
  expect: {status: passed, hits: [GET pricing]}

- name: a hidden target is left alone
  page: <p>Account</p><button hidden onclick="hit('wrong')">Delete</button>
  steps:
    - I click "Delete"
  expect: {status: failed, step: 1}

- name: an ordinal counts what is visible
  page: |
    <a hidden href="hit/hidden">Edit</a>
    <a href="hit/first">Edit</a> <a href="hit/second">Edit</a> <a href="hit/third">Edit</a>
  steps:
    - I click the second "Edit" link
    - I see "Done"
  expect: {status: passed, hits: [GET second]}

- name: an ordinal beyond the last target fails
  page: <a href="hit/wrong">Edit</a>
  steps:
    - I click the second "Edit" link
  expect: {status: failed, step: 1}

- name: containing matches whole words of a name
  page: <a href="hit/wrong">Invoices</a> <a href="hit/invoice">Open Invoice 42</a>
  steps:
    - I click the link containing "Invoice"
    - I see "Done"
  expect: {status: passed, hits: [GET invoice]}

- name: unquoted words, the last field and a selector reach controls with no name
  page: |
    <form method="post" action="hit/find">
      <input name="a" aria-label="City"> <input name="b" type="search"> <input name="c">
      <button class="wrong" formaction="hit/wrong">Go</button> <button class="right">Go</button>
    </form>
  steps:
    - I type "mug" into the search field
    - I type "blue" into the last field
    - I click the element "button.right"
    - I see "Done"
  expect: {status: passed, hits: [POST find a=&b=mug&c=blue]}

- name: the verb narrows the target
  page: |
    <form method="post" action="hit/order">
      <h2>Size</h2>
      <label>Size <input name="text"></label>
      <label>Size <select name="list"><option>Small</option><option>Large</option></select></label>
      <button>Order</button>
    </form>
  steps:
    - I type "42" into "Size"
    - I select "Large" from "Size"
    - I click "Order"
    - I see "Done"
  expect: {status: passed, hits: [POST order text=42&list=Large]}
