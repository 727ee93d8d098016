- name: a write that answers 500 fails the test though the page says saved
  page: <button onclick="say('Saved'); fetch('echo?status=500', {method:'POST'})">Save</button>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [after step 2, answered 500, 'allow_errors: ["/*/echo"]']}

- name: a write that is sent and answered after the last step counts
  page: <button onclick="say('Saved'); setTimeout(() => fetch('echo?status=503&delay=300', {method:'PUT'}), 1300)">Save</button>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [answered 503]}

- name: a worker's write counts
  page: <button onclick="say('Saved'); new Worker('save.js')">Save</button>
  pages: {save.js: "fetch('echo?status=500&delay=200', {method: 'POST'}).then(() => postMessage(1))"}
  steps: [I click "Save", I do not see "Error"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: a beacon counts
  page: <button onclick="say('Saved'); navigator.sendBeacon('echo?status=500&delay=200', 'note')">Save</button>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: a write that the page gives up on counts
  page: <button onclick="say('Saved'); fetch('never', {method:'POST', signal:AbortSignal.timeout(700)}).catch(() => {})">Save</button>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [no answer]}

- name: a write that the page walks away from counts
  page: <button onclick="fetch('echo?status=500&delay=4000', {method:'POST'}); setTimeout(() => location = 'hit/next', 100)">Save</button>
  steps: [I click "Save", I see "Done"]
  expect: {status: failed, step: 2, error: [no answer], hits: [GET next]}

- name: a later try makes a failed write good
  page: |
    <button onclick="say('Saved'); save()">Save</button>
    <script>
      const save = async () => (await fetch("echo?fail=1", {method: "POST", body: "note"})).ok || setTimeout(save, 400);
    </script>
  steps: [I click "Save", I see "Saved"]
  expect: {status: passed}

- name: another write to the same address does not
  page: |
    <button onclick="save()">Save</button>
    <script>
      const post = (body) => fetch("echo?fail=1", {method: "POST", body});
      const save = () => post("mutation save").then(() => post("query")).then(() => say("Saved"));
    </script>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: an allowed error, a third party's and a heartbeat's do not count
  page: |
    <button onclick="post('echo?status=500'); post('$OTHER/collect?status=500'); say('Saved')">Save</button>
    <script>
      const post = (address) => fetch(address, {method: "POST"}).catch(() => {});
      post("beat?status=500");
      setInterval(() => post("beat?status=500") && say("Beat"), 100);
    </script>
  steps: [I see "Beat", {when: I click "Save", allow_errors: ["*/echo"]}, I see "Saved"]
  expect: {status: passed}

- name: a step's allowance is not another step's
  page: <button onclick="fetch('echo?status=500', {method:'POST'}).then(() => say('Tried'))">Save</button>
  steps: [{when: I click "Save", allow_errors: ["*/echo"]}, I click "Save", I see "Tried"]
  expect: {status: failed, step: 3, error: [after step 3]}

- name: a failed read leaves absence unproven, and presence alone
  page: <h1>Crates</h1><script>fetch("echo?status=500")</script>
  steps: [I see "Crates", I see 0 rows]
  expect: {status: failed, step: 2, error: [GET, answered 500, allow_errors]}

- name: a failed read of an earlier page is forgotten
  page: <a href="hit/next">Next</a><script>fetch("echo?status=500").then(() => say("Tried"))</script>
  steps: [I see "Tried", I click "Next", I do not see "Crate 9"]
  expect: {status: passed, hits: [GET next]}

- name: a write that follows a slow read is seen through
  page: |
    <button onclick="say('Saved'); fetch('echo?delay=1500').then(() => fetch('echo?status=500', {method: 'PUT'}))">Save</button>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: a write that a worker sends a moment later is seen through
  page: |
    <button onclick="say('Saved'); worker.postMessage(new window.URL('echo?status=500', location).href)">Save</button>
    <script>
      const code = `onmessage = ({data}) => setTimeout(() => fetch(data, {method: "POST"}), 500)`;
      const worker = new Worker(URL.createObjectURL(new Blob([code])));
    </script>
  steps: [I click "Save", I see "Saved"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: what an interval sends for an action is no heartbeat
  page: |
    <button onclick="outbox.push('note')">Save</button>
    <script>
      const outbox = [];
      const send = (body) => fetch("echo?status=500", {method: "POST", body}).then(() => say("Synced"));
      setInterval(() => outbox.splice(0).forEach(send), 200);
    </script>
  steps: [I click "Save", I see "Synced"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: one file's upload does not make good another's
  page: |
    <button onclick="send('first').then(() => send('second')).then(() => say('Sent'))">Send</button>
    <script>const send = (text) => fetch("upload/echo?fail=1", {method: "POST", body: new Blob([text])})</script>
  steps: [I click "Send", I see "Sent"]
  expect: {status: failed, step: 2, error: [answered 500]}

- name: a socket that did not open leaves absence unproven
  page: <h1>Crates</h1><script>new WebSocket(new URL("echo?status=500", location).href.replace("http", "ws"))</script>
  steps: [I do not see "Crate 9"]
  expect: {status: failed, step: 1, error: [GET, proves nothing]}
