# There is one more case than there are workers, so at least one follows another in the same slot.
- name: an attempt starts clean, the first of three
  page: <a href="store">Here</a>
  pages: &pages
    store: |
      <a href="$OTHER/$CASE/store">Elsewhere</a>
      <script>
        async function inspect() {
          const echo = await (await fetch("echo")).text();
          const left = Object.entries({
            cookie: !echo.includes("<dt>Cookies</dt><dd>none</dd>"),
            local: localStorage.length,
            session: sessionStorage.length,
            database: (await indexedDB.databases()).length,
            cache: (await caches.keys()).length,
          }).filter(([, found]) => found);
          document.cookie = "theme=dark; path=/; max-age=600";
          localStorage.theme = sessionStorage.theme = "dark";
          await caches.open("shop");
          await new Promise((done) => (indexedDB.open("shop").onsuccess = done));
          await hit("clean?cookie=ada", left.map(([kind]) => kind).join(" "));
          say("Inspected " + location.hostname);
        }
        inspect();
      </script>
  steps: &steps
    - I click "Here"
    - {then: I see "Inspected 127.0.0.1", timeout: 20s}
    - I click "Elsewhere"
    - {then: I see "Inspected localhost", timeout: 20s}
    - I open "/$CASE/echo"
    - the "Cookies" contains "session=ada"
  expect: &clean {status: passed, hits: [POST clean, POST clean]}

- name: an attempt starts clean, the second of three
  page: <a href="store">Here</a>
  pages: *pages
  steps: *steps
  expect: *clean

- name: an attempt starts clean, the third of three
  page: <a href="store">Here</a>
  pages: *pages
  steps: *steps
  expect: *clean
