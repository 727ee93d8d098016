- name: text under an opaque cover is not seen
  page: <p>Welcome back</p><div style="position:fixed; inset:0; background:#fff; pointer-events:none">Something went wrong</div>
  steps: [I see "Something went wrong", I see "Welcome back"]
  expect: {status: failed, step: 2, error: [covered by]}

- name: a field under an opaque cover shows no value
  page: <label>Total <input value="12"></label><div style="position:fixed; inset:0; background:#fff">Loading</div>
  steps: [the "Total" field has the value "12"]
  expect: {status: failed, step: 1, error: [covered by]}

- name: text that scrolling brings out from under a cover is seen, and the page is not told
  page: |
    <div style="height:690px"></div><p>Small print</p><div style="height:900px"></div><p>The end</p><style>body { padding-bottom:200px }</style>
    <div style="position:fixed; bottom:0; width:100%; height:90px; background:#222"><button onclick="hit('at-' + scrolls)">Tell</button></div>
    <script>let scrolls = 0; onscroll = () => scrolls++</script>
  steps: [I see "Small print", I see "The end", I click "Tell", I see "Done"]
  expect: {status: passed, hits: [POST at-0]}

- name: text behind a dim backdrop is seen
  page: <p>Welcome back</p><dialog id="tip">Tip of the day</dialog><script>tip.showModal()</script>
  steps: [I see "Welcome back"]
  expect: {status: passed}

- name: text in its background's colour is not seen
  page: |
    <table><tr style="background:#123; color:#fff"><td>Invoice</td><td style="color:#123"><h2>Refund issued</h2></td></tr></table>
  steps: [I see "Invoice", I see the "Refund issued" heading]
  expect: {status: failed, step: 2, error: [background]}

- name: a frame's text is judged on its host's background
  page: <div style="background:#000"><iframe src="$OTHER/$CASE/inner"></iframe></div>
  pages: {inner: '<p style="color:#fff">Shown</p><p style="color:#000">Hidden</p>'}
  steps: [I see "Shown", I see "Hidden"]
  expect: {status: failed, step: 2, error: [background]}

- name: an image that failed to load is not seen
  page: <img alt="Square" src="icon.svg"><img alt="Logo" src="missing.png" width="90" height="40">
  steps: [I see the "Square" image, I see the "Logo" image]
  expect: {status: failed, step: 2, error: [not loaded]}

- name: words straight after a denial are not seen
  page: <div style="display:flex; gap:9px"><button>No</button><button>Cancel</button></div><dl><dt>Status<dd>Not yet <b>paid</b></dl>
  steps: [I see "Cancel", the "Status" contains "Paid"]
  expect: {status: failed, step: 2}

- name: an editor's text is seen unless the test typed it
  page: <div contenteditable aria-label="Notes">apple pear</div>
  steps: [I see "apple pear", I type "plum jam" into "Notes", the "Notes" field has the value "plum jam", I see "plum"]
  expect: {status: failed, step: 4, error: [typed it there]}

- name: what was typed into an editor is seen where the page shows it
  page: <div contenteditable aria-label="Notes">apple</div><button onclick="say(document.querySelector('div').innerText)">Post</button>
  steps: [I type "plum jam" into "Notes", I click "Post", I see "plum jam"]
  expect: {status: passed}

- name: text that is mostly covered is not seen
  page: |
    <p style="margin: 0; font: 20px monospace">Parcel was delivered</p>
    <div style="position: fixed; inset: 0 0 0 75px; background: white"></div>
  steps: [I see "Parcel was delivered"]
  expect: {status: failed, step: 1, error: [covered]}

- name: a watermark is no cover
  page: |
    <p>Welcome</p>
    <div style="position: fixed; inset: 0; background: url('data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22 width=%2290%22 height=%2290%22><circle cx=%2270%22 cy=%2270%22 r=%223%22/></svg>')"></div>
  steps: [I see "Welcome"]
  expect: {status: passed}

- name: broken pictures are not counted on a page that scrolls either
  page: |
    <img alt="Crate" src="echo?status=404" width="60" height="60">
    <ul id="list"></ul>
    <script>list.innerHTML = "<li style='height: 90px'>Line".repeat(14); addEventListener("scroll", () => {})</script>
  steps: [I see 1 "Crate" image]
  expect: {status: failed, step: 1, error: [has not loaded]}
