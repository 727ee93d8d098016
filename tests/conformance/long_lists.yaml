# A scan leaves out most rows of a long list. Each case hides what it is about in a row from the middle.
- name: a row is found by its words, and a control by its label or its attribute
  page: |
    <label for="far">Remark</label>
    <div id="list"></div>
    <script>
      const extra = { 150: `<button aria-label="Archive" onclick="hit('archive')">#</button>`, 250: `<input id="far">` };
      const row = (_, n) => `<div class="card"><b>Crate ${n}</b> <i>${extra[n] ?? ""}</i> <button onclick="hit('pick${n}')">Pick</button></div>`;
      list.innerHTML = Array.from({ length: 400 }, row).join("");
    </script>
  steps:
    - I click "Pick" in the row "Crate 201"
    - I click "Archive"
    - I type "Fragile" into "Remark"
    - I see 400 "Pick" buttons
    - I do not see "Crate 400"
    - I click "Pick"
  expect: {status: failed, step: 6, error: [ambiguous], hits: [POST pick201, POST archive]}

- name: words with something hidden between them are seen
  page: |
    <div id="list"></div>
    <script>
      list.innerHTML = Array.from({ length: 400 }, (_, n) => `<p><b>${n == 200 ? "So<u hidden>x</u>ld out" : n}</b></p>`).join("");
    </script>
  steps: [I do not see "Sold out"]
  expect: {status: failed, step: 1}

- name: words that a style sheet draws are seen
  page: |
    <style>.gone::after { content: " Sold out" }</style>
    <div id="list"></div>
    <script>
      list.innerHTML = Array.from({ length: 400 }, (_, n) => `<p><b class="${n == 200 ? "gone" : ""}">${n}</b></p>`).join("");
    </script>
  steps: [I do not see "Sold out"]
  expect: {status: failed, step: 1}

- name: words in a shadow root are seen
  page: |
    <div id="list"></div>
    <script>
      list.innerHTML = Array.from({ length: 400 }, (_, n) => `<p><span>${n}</span></p>`).join("");
      list.children[200].firstChild.attachShadow({ mode: "closed" }).innerHTML = "Sold out";
    </script>
  steps: [I do not see "Sold out"]
  expect: {status: failed, step: 1}

- name: words in a closed shadow root that came with the page are seen
  page: |
    <div id="list"></div>
    <script>
      const host = `<template shadowrootmode="closed">Sold out</template>`;
      list.setHTMLUnsafe(Array.from({ length: 400 }, (_, n) => `<div><x-stock style="display: block">${n == 200 ? host : n}</x-stock></div>`).join(""));
    </script>
  steps: [I do not see "Sold out"]
  expect: {status: failed, step: 1}

- name: a section still ends at the next heading
  page: |
    <div id="list"></div>
    <script>
      const entries = (month) => Array.from({ length: 6 }, (_, n) => `<p>${month == 33 && n == 3 ? "Crash fixed" : "Tidied"}</p>`).join("");
      list.innerHTML = Array.from({ length: 70 }, (_, n) => `<h2>${n == 30 ? "March" : n}</h2>${entries(n)}`).join("");
    </script>
  steps: [I see "Crash fixed", I see "Crash fixed" in the "March" section]
  expect: {status: failed, step: 2}

- name: a row that has changed since the last look is read again
  page: |
    <button onclick="list.children[200].firstChild.firstChild.data = 'Sold out'">Sell</button>
    <button onclick="const row = list.children[100]; row.remove(); setTimeout(() => (row.firstChild.textContent = 'Recalled', list.children[100].before(row)), 50)">Recall</button>
    <div id="list"></div>
    <script>list.innerHTML = Array.from({ length: 400 }, (_, n) => `<p><b>${n}</b></p>`).join("")</script>
  steps: [I click "Sell", I see "Sold out", I click "Recall", I do not see "Recalled"]
  expect: {status: failed, step: 4}
