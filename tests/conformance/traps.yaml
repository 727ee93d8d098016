- name: a deferred second write is not taken for a poll
  page: |
    <button onclick="defer(save)">Save</button>
    <script>
      let saves = 0;
      const defer = (work) => { const channel = new MessageChannel(); channel.port1.onmessage = work; channel.port2.postMessage(0) };
      const save = async () => { await fetch("echo?delay=300", {method: "POST"}); say(++saves === 2 ? "Error" : "Fine") };
    </script>
  steps: [I click "Save", I click "Save", I do not see "Error"]
  expect: {status: failed, step: 3}

- name: a row of alike writes is waited for to its end
  page: |
    <button onclick="upload()">Go</button>
    <script>
      async function upload() {
        for (let id = 1; id <= 5; id++) await fetch("echo?delay=100&id=" + id, {method: "POST"});
        say("Upload failed");
      }
    </script>
  steps: [I click "Go", I do not see "Upload failed"]
  expect: {status: failed, step: 2}

- name: a box that unticks itself is not checked
  page: <label><input type="checkbox" onchange="setTimeout(() => this.checked = false, 900)"> Notify</label>
  steps: [I click "Notify", the "Notify" checkbox is checked]
  expect: {status: failed, step: 2}

- name: a row that can be a scope is not absent
  page: <div class="row"><span>Mug</span> <button>Add</button></div><div class="row"><span>Jug</span> <button>Add</button></div>
  steps: [I see the row "Mug", I do not see the row "Mug"]
  expect: {status: failed, step: 2}

- name: a link with a count is named without it
  page: <a href="hit/inbox">Inbox <span class="badge">3</span></a>
  steps: [I click the "Inbox" link, I see "Done"]
  expect: {status: passed, hits: [GET inbox]}

- name: a link drawn as a button is not an absent button
  page: <a class="btn" href="hit/delete">Delete</a>
  steps: [I do not see the "Delete" button]
  expect: {status: failed, step: 1}

- name: an empty value is not the next cell
  page: <table><tr><td>Mug<td>Discount<td><td>12</table>
  steps: [the "Discount" shows "12"]
  expect: {status: failed, step: 1}

- name: a drawer beside the page is not visible
  page: <style>body { overflow-x:hidden }</style><h1>Shop</h1><div style="position:absolute; left:100%; top:0; width:300px">Cart drawer</div>
  steps: [I see "Cart drawer"]
  expect: {status: failed, step: 1}

- name: a link that takes no pointer is not enabled
  page: <ul><li class="page-item disabled" style="pointer-events:none"><a href="hit/next">Next</a></ul>
  steps: [the "Next" link is enabled]
  expect: {status: failed, step: 1}

- name: the address to return to is not the address
  page: <h1>Sign in</h1><script>history.replaceState(null, "", "login?next=%2Fdashboard")</script>
  steps: [the URL contains "/dashboard"]
  expect: {status: failed, step: 1}

- name: next to stays out of an unlike card
  page: |
    <h1>Shop</h1>
    <div>
      <div class="faded card"><p>Mug</p><p>Sold out</p></div>
      <div class="card"><a href="#jug">Jug</a><button onclick="hit('jug')">Add</button></div>
    </div>
  steps: [I click "Add" next to "Mug"]
  expect: {status: failed, step: 1}

- name: a row is first the one that starts with the words
  page: <table><tr><td>Alice<td>-<td><tr><td>Bob<td>Alice<td><button onclick="hit('bob')">Delete</button></table>
  steps: [I click "Delete" in the row "Alice"]
  expect: {status: failed, step: 1}

- name: a section ends with its card
  page: |
    <div class="card"><h2>Billing</h2><p>No card</p></div>
    <div class="card"><div class="card-header">Danger zone</div><button onclick="hit('account')">Delete</button></div>
  steps: [I click "Delete" in the "Billing" section]
  expect: {status: failed, step: 1}

- name: links that only run a script are not one link
  page: <ul><li>A <a href="#/" onclick="hit('a')">Remove</a><li>B <a href="#/" onclick="hit('b')">Remove</a></ul>
  steps: [I click "Remove"]
  expect: {status: failed, step: 1}

- name: a layer with no role is a modal
  page: |
    <button onclick="layer.hidden = false">Delete</button>
    <div id="layer" hidden style="position:fixed; inset:0; background:#0008"><h2>Sure?</h2><button onclick="hit('sure')">Delete</button></div>
  steps: [I click "Delete", I click "Delete", I see "Done"]
  expect: {status: passed, hits: [POST sure]}

- name: a menu of plain links is a dropdown
  page: |
    <a href="hit/wrong">Large</a>
    <div><button onclick="sizes.hidden = false">Size</button><ul id="sizes" hidden><li><a href="hit/large">Large</a></ul></div>
  steps: [I select "Large" from "Size", I see "Done"]
  expect: {status: passed, hits: [GET large]}
