- name: typing replaces, filling fills and clearing clears
  page: |
    <form method="post" action="hit/save">
      <label>Name: <input name="a" value="old"></label>
      <label for="city">City *</label> <input id="city" name="b">
      <input name="c" placeholder="Coupon" value="SPRING">
      <label>Notes <textarea name="d">old</textarea></label>
      <label>Stock <input name="e" type="number" value="1"></label>
      <button>Save</button>
    </form>
  steps:
    - I type "Ada" into "Name"
    - I fill the "City" field with "Lyon"
    - I clear "Coupon"
    - I type "new" into "Notes"
    - I type "12" into "Stock"
    - the "Name" field has the value "Ada"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save a=Ada&b=Lyon&c=&d=new&e=12]}

- name: quotes, accents and other scripts are typed as they are
  page: <label>Name <input id="field"></label><button onclick="hit('save', field.value)">Save</button>
  steps:
    - I type "Zoë \"Z\" <&> Привет 注文" into "Name"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: ['POST save Zoë "Z" <&> Привет 注文']}

- name: a controlled field keeps every character
  page: |
    <label>Name <input id="field"></label><button onclick="hit('save', state)">Save</button>
    <script>
      let state = "";
      field.addEventListener("input", (event) => {
        if (event.isTrusted) state = field.value;
        field.value = state;
      });
    </script>
  steps:
    - I type "Ada Lovelace" into "Name"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save Ada Lovelace]}

- name: a masked field may add its own punctuation
  page: |
    <label>Card <input id="field"></label><button onclick="hit('save', field.value)">Save</button>
    <script>
      field.oninput = () => (field.value = field.value.replace(/\D/g, "").replace(/(\d{4})(?=\d)/g, "$1-"));
    </script>
  steps:
    - I type "424242421234" into "Card"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save 4242-4242-1234]}

- name: a field that drops characters fails the step
  page: <label>Name <input oninput="this.value = this.value.slice(0, 3)"></label>
  steps:
    - I type "Lovelace" into "Name"
  expect: {status: failed, step: 1}

- name: a read-only field cannot be typed into, nor is its sibling
  page: |
    <label>Email <input readonly value="ada@example.test"></label>
    <label>Backup <input oninput="hit('wrong')"></label>
  steps:
    - I type "grace@example.test" into "Email"
  expect: {status: failed, step: 1}

- name: rich text is a field
  page: |
    <div id="editor" contenteditable role="textbox" aria-label="Message"><p>Old <b>draft</b></p></div>
    <button onclick="hit('send', editor.innerText.trim())">Send</button>
  steps:
    - I type "Hello there" into "Message"
    - the "Message" field has the value "Hello there"
    - I click "Send"
    - I see "Done"
  expect: {status: passed, hits: [POST send Hello there]}

- name: keys and chords go to the focused field
  page: <form method="post" action="hit/find"><input name="q" aria-label="Query"></form>
  steps:
    - I type "mug" into "Query"
    - I press "Control+A"
    - I press "x"
    - I press "Enter"
    - I see "Done"
  expect: {status: passed, hits: [POST find q=x]}

- name: a submit waits for the slug that typing set off
  page: |
    <form method="post" action="hit/save">
      <label>Title <input id="headline"></label> <label>Slug <input id="slug" name="slug"></label>
      <button>Save</button>
    </form>
    <script>
      let timer;
      headline.oninput = () => {
        clearTimeout(timer);
        timer = setTimeout(() => (slug.value = headline.value.toLowerCase().replaceAll(" ", "-")), 200);
      };
    </script>
  steps:
    - I type "Blue mug" into "Title"
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save slug=blue-mug]}

- name: a native list is chosen from by whole label
  page: |
    <label>Size <select onchange="hit('size', this.value)">
      <option value="s">Small</option><option value="xl">Extra large</option><option value="l">Large</option>
    </select></label>
  steps:
    - I select "Large" from "Size"
    - the "Size" field has the value "Large"
    - I see "Done"
  expect: {status: passed, hits: [POST size l]}

- name: a missing option is not replaced by a similar one
  page: |
    <label>Size <select onchange="hit('wrong')"><option>Small</option><option>Extra large</option></select></label>
  steps:
    - I select "Large" from "Size"
  expect: {status: failed, step: 1}

- name: a disabled option cannot be chosen
  page: |
    <label>Size <select onchange="hit('wrong')"><option>Small</option><option disabled>Large</option></select></label>
  steps:
    - I select "Large" from "Size"
  expect: {status: failed, step: 1}

- name: an ARIA list is opened and chosen from
  page: |
    <div id="box" role="combobox" tabindex="0" aria-label="Size" aria-expanded="false" aria-controls="sizes">Small</div>
    <p onclick="hit('wrong')">Large</p>
    <ul id="sizes" role="listbox" hidden>
      <li role="option">Small</li><li role="option">Extra large</li><li role="option">Large</li>
    </ul>
    <script>
      const expand = (shown) => { sizes.hidden = !shown; box.setAttribute("aria-expanded", shown); };
      box.onclick = () => expand(sizes.hidden);
      sizes.onclick = ({ target }) => { box.textContent = target.textContent; expand(false); hit("size", box.textContent); };
    </script>
  steps:
    - I select "Large" from "Size"
    - I see "Done"
  expect: {status: passed, hits: [POST size Large]}

- name: checking sets a state rather than toggling it
  page: |
    <form method="post" action="hit/save">
      <label><input type="checkbox" name="a"> Terms</label>
      <label><input type="checkbox" name="b" checked> Receipt</label>
      <label><input type="checkbox" name="c" checked> News</label>
      <label><input type="checkbox" name="d"> Offers</label>
      <label><input type="radio" name="e" value="post" checked> Post</label>
      <label><input type="radio" name="e" value="courier"> Courier</label>
      <button>Save</button>
    </form>
  steps:
    - I check "Terms"
    - I check "Receipt"
    - I uncheck "News"
    - I uncheck "Offers"
    - I check the "Courier" radio
    - I click "Save"
    - I see "Done"
  expect: {status: passed, hits: [POST save a=on&b=on&e=courier]}

- name: a box that refuses to be checked is clicked once and fails
  page: <label><input type="checkbox" onclick="hit('click'); return false"> Terms</label>
  steps:
    - {when: I check "Terms", timeout: 1s}
    - {then: the "Terms" checkbox is checked, timeout: 500ms}
  expect: {status: failed, hits: [POST click]}
