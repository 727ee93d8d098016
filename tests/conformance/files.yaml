- name: a file is uploaded through a form
  page: |
    <form method="post" action="hit/upload" enctype="multipart/form-data">
      <label>Attachment <input type="file" name="file"></label><button>Send</button>
    </form>
  files:
    data/note.txt: hello
  steps:
    - I upload "data/note.txt" to the "Attachment" field
    - I click "Send"
    - I see "Done"
  expect: {status: passed, hits: [POST upload note.txt=hello]}

- name: a file is uploaded to a hidden input
  page: |
    <label for="other">Photo</label><input id="other" type="file" hidden onchange="hit('wrong')">
    <label for="picker">Choose a file</label><input id="picker" type="file" hidden>
    <script>picker.onchange = async () => hit("upload", await picker.files[0].text());</script>
  files:
    note.txt: hello
  steps:
    - I upload "note.txt" to "Choose a file"
    - I see "Done"
  expect: {status: passed, hits: [POST upload hello]}

- name: a file is uploaded to an input that a click makes and never attaches
  page: |
    <button onclick="choose()">Attach</button>
    <script>
      function choose() {
        const input = Object.assign(document.createElement("input"), { type: "file" });
        input.onchange = async () => hit("upload", await input.files[0].text());
        input.click();
      }
    </script>
  files:
    note.txt: hello
  steps:
    - I upload "note.txt" to the "Attach" button
    - I see "Done"
  expect: {status: passed, hits: [POST upload hello]}

- name: an upload to what takes no file does not go to another input
  page: |
    <section><h2>Profile</h2><button>Attach</button></section>
    <section><h2>Import</h2><label>Backup <input type="file" onchange="hit('wrong')"></label></section>
  files:
    note.txt: hello
  steps:
    - I upload "note.txt" to the "Attach" button
  expect: {status: failed, step: 1}

- name: downloads from the server and from a script are noticed
  page: |
    <a href="hit/export?download=report.csv&delay=300">Export</a>
    <a id="local" download="notes.txt">Notes</a>
    <script>local.href = URL.createObjectURL(new Blob(["hello"]));</script>
  steps:
    - I click "Export"
    - a file "report.csv" is downloaded
    - I click "Notes"
    - a file "notes.txt" is downloaded
  expect: {status: passed, hits: [GET export]}

- name: a download of another name does not count
  page: <a href="hit/export?download=old-report.csv">Export</a>
  steps:
    - I click "Export"
    - a file "old-report.csv" is downloaded
    - a file "report.csv" is downloaded
  expect: {status: failed, step: 3, hits: [GET export]}

- name: a link that was never clicked is no download
  page: <a href="hit/export?download=report.csv">report.csv</a>
  steps:
    - a file "report.csv" is downloaded
  expect: {status: failed, step: 1}

- name: a script runs once, in the page's own world
  page: <h1>Shop</h1><script>var basket = "three mugs";</script>
  files:
    report.js: hit("script", basket);
  steps:
    - I run the script "report.js"
    - I see "Done"
  expect: {status: passed, hits: [POST script three mugs]}

- name: a script that throws fails its step
  page: <h1>Shop</h1>
  files:
    broken.js: throw new Error("no basket");
  steps:
    - I run the script "broken.js"
  expect: {status: failed, step: 1}
