- name: a row that a virtual list has not drawn is not absent
  page: &virtual |
    <div id="list" style="height:200px; overflow:auto"><div id="rows" style="height:1800px; position:relative"></div></div>
    <script>
      const price = (at) => (at === 50 ? 1 : at + 1);
      const row = (at) => `<div role="row" style="position:absolute; top:${at * 30}px; height:30px; display:flex">
        <span role="cell" style="width:90px">${price(at)}</span><span role="cell">Crate ${at}</span>
        <button onclick="hit('ship-${at}')">Ship</button></div>`;
      (list.onscroll = () => {
        const first = Math.floor(list.scrollTop / 30);
        rows.innerHTML = Array.from({length: Math.min(8, 60 - first)}, (_, at) => row(first + at)).join("");
      })();
      document.body.setAttribute("role", "table");
      list.insertAdjacentHTML("beforebegin", '<div role="row"><div role="columnheader" style="width:90px">Price</div></div>');
    </script>
  steps: [I do not see "Crate 59"]
  expect: {status: failed, step: 1, error: [is on the page]}

- name: a virtual list is read whole and put back
  page: *virtual
  steps: [I do not see "Crate 60", I see 60 "Ship" buttons, I click "Ship" in the first row, I see "Done"]
  expect: {status: passed, hits: [POST ship-0]}

- name: the drawn rows of a virtual list are not its count
  page: *virtual
  steps: [I see 8 "Ship" buttons]
  expect: {status: failed, step: 1, error: [found 60]}

- name: a virtual list's order is that of all its rows
  page: *virtual
  steps: [the "Price" column is sorted ascending]
  expect: {status: failed, step: 1, error: [not sorted]}

- name: the last drawn row is not the last row
  page: *virtual
  steps: [I click "Ship" in the last row]
  expect: {status: failed, step: 1, error: [cannot establish]}

- name: an endless list confirms no absence, though a scope beside it does
  page: |
    <h2>Filters</h2><p>None</p><h2>Feed</h2><ul id="feed" style="height:200px; overflow:auto"></ul>
    <script>
      const more = () => feed.insertAdjacentHTML("beforeend", "<li>Post</li>".repeat(20));
      feed.onscroll = () => feed.scrollTop + 210 > feed.scrollHeight && more();
      more();
    </script>
  steps: [I do not see "Spam" in the "Filters" section, I do not see "Spam"]
  expect: {status: failed, step: 2, error: [keeps growing]}

- name: a list that loads its last rows at its end is read to that end
  page: |
    <ul id="feed" style="height:200px; overflow:auto"><li id="end">&nbsp;</li></ul>
    <script>
      let pages = 0;
      const more = () => end.insertAdjacentHTML("beforebegin", `<li>Page ${++pages}</li>`.repeat(20));
      more();
      new IntersectionObserver(([seen]) => seen.isIntersecting && pages < 3 && fetch("echo?delay=50").then(more)).observe(end);
    </script>
  steps: [I do not see "Page 3"]
  expect: {status: failed, step: 1, error: [is on the page]}

- name: a closed shadow root is read and can be used
  page: |
    <div id="host"></div>
    <script>host.attachShadow({mode: "closed"}).innerHTML = `<p>Card refused</p><button onclick="hit('retry')">Retry</button>`</script>
  steps: [I click "Retry", I see "Card refused", I do not see "Card refused"]
  expect: {status: failed, step: 3, hits: [POST retry]}

- name: a closed shadow root that comes with the HTML is read
  page: <h1>Pay</h1><div><template shadowrootmode="closed"><p>Card refused</p></template></div>
  steps: [I do not see "Card refused"]
  expect: {status: failed, step: 1}

- name: text from a style sheet is read
  page: <style>p::after { content:attr(data-field) " is required" }</style><h1>Form</h1><p data-field="Name"></p>
  steps: [I see "Name is required", I do not see "Name is required"]
  expect: {status: failed, step: 2}

- name: text on a canvas is not absent until it is wiped
  page: |
    <canvas id="chart"></canvas><button onclick="pen.clearRect(0, 0, 300, 150); pen.fillText('Offline', 9, 40)">Redraw</button>
    <script>const pen = chart.getContext("2d"); pen.fillText("No data", 9, 40)</script>
  steps: [I click "Redraw", I do not see "No data", I do not see "Offline"]
  expect: {status: failed, step: 3}

- name: loose words that never matched confirm no absence
  page: <p role="alert">Card refused</p>
  steps: [I do not see an error message]
  expect: {status: failed, step: 1, error: [cannot establish, quote]}

- name: loose words that matched before the action do
  page: <input type="search"><button onclick="document.querySelector('input').remove()">Hide</button>
  steps: [I click "Hide", I do not see the search field]
  expect: {status: passed}

- name: a selector is not a name, nor a text
  page: <button id="save">Save order</button>
  steps: ['I do not see "#urgent"', 'I do not see "#save"']
  expect: {status: failed, step: 2, error: [as a selector]}

- name: an empty field is believed only after the answer
  page: |
    <label>Note <input id="note"></label><button onclick="worker.postMessage(1)">Reset</button>
    <script>const worker = new Worker("late.js"); worker.onmessage = () => (note.value = "Back again")</script>
  pages: {late.js: "onmessage = () => setTimeout(() => postMessage(1), 700)"}
  steps: [I click "Reset", the "Note" field is empty]
  expect: {status: failed, step: 2}

- name: a message that goes by itself is not outwaited
  page: <button onclick="o.textContent = 'Copy failed'; setTimeout(() => o.textContent = '', 3000)">Copy</button><p id=o>
  steps: [I click "Copy", {then: I do not see "Copy failed"}]
  expect: {status: failed, step: 2, error: [came with the last action]}
