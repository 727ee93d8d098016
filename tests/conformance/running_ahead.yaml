# Timers and animations are run ahead of their time. Each case must end as it would in real time.
- name: timers that are run ahead keep their order, and see the clocks move
  page: |
    <button onclick="
      const [wall, steady] = [Date.now(), performance.now()];
      const isLate = () => Date.now() - wall >= 890 && new Date() - wall >= 890 && performance.now() - steady >= 890;
      setTimeout(() => (order.append('A'), setTimeout(() => order.append('C'), 700)), 400);
      setTimeout(() => order.append(isLate() ? 'B' : 'early'), 900);
    ">Go</button><p>Order: <span id="order"></span></p>
  steps: [I click "Go", 'I see "Order: ABC"']
  expect: {status: passed}

- name: a debounce that goes by the clock is not outrun
  page: |
    <button onclick="
      const due = Date.now() + 1500;
      const check = () => (Date.now() >= due ? say('Saving failed') : setTimeout(check, due - Date.now()));
      setTimeout(check, 1500);
    ">Save</button>
  steps: [I click "Save", I do not see "Saving failed"]
  expect: {status: failed, step: 2}

- name: a timer that is cancelled after others were run ahead stays cancelled
  page: |
    <button onclick="
      const late = setTimeout(() => say('Too late'), 900);
      setTimeout(() => clearTimeout(late), 300);
    ">Go</button>
  steps: [I click "Go", I do not see "Too late"]
  expect: {status: passed}

- name: an interval keeps its place among timers that are run ahead
  page: |
    <button onclick="setTimeout(() => {}, 1800); setInterval(() => say('Import failed'), 2000)">Import</button>
  steps: [I click "Import", {then: I do not see "Import failed", timeout: 2500ms}]
  expect: {status: failed, step: 2}

- name: an animation that is started by the clock starts on time after a timer was run ahead
  page: |
    <button onclick="setTimeout(() => {
      const fade = note.animate({ opacity: [0, 1] }, { duration: 50, fill: 'both' });
      fade.startTime = performance.now();
      say(fade.currentTime > -600 ? 'On time' : 'Late');
    }, 900)">Go</button><p id="note">Note</p>
  steps: [I click "Go", I see "On time"]
  expect: {status: passed}

- name: an interval ticks as often as it would have, and can still be stopped
  page: |
    <button onclick="
      let ticks = 0;
      const clock = setInterval(() => ticks++, 400);
      setTimeout(() => clearInterval(clock), 1000);
      setTimeout(() => say('Ticks: ' + ticks), 1900);
    ">Go</button>
  steps: [I click "Go", 'I see "Ticks: 2"']
  expect: {status: passed}

- name: a server has had its time when a timer asks it for a job's result
  page: |
    <button onclick="
      fetch('job', {method: 'POST'}).then(() => setTimeout(async () => say(await (await fetch('job')).text()), 900))
    ">Start</button>
  steps: [I click "Start", I do not see "The job has ended"]
  expect: {status: failed, step: 2}

- name: a page is not told that a request was slow because it was held for the server
  page: |
    <button onclick="fetch('job').then(() => setTimeout(() => {
      const request = new XMLHttpRequest();
      const watchdog = setTimeout(() => request.abort(), 800);
      request.onload = () => (clearTimeout(watchdog), say(request.responseText));
      request.open('GET', 'job?again');
      request.send();
    }, 1000))">Start</button>
  steps: [I click "Start", I see "The job has ended"]
  expect: {status: passed}

- name: a server has had its time when a timer leads to another page
  page: |
    <button onclick="fetch('job', {method: 'POST'}).then(() => setTimeout(() => (location = 'job'), 900))">Start</button>
  steps: [I click "Start", I see "The job has ended"]
  expect: {status: passed}

- name: a page that polls as it loads does not use up its tries sooner
  page: |
    <script>
      async function ask(tries) {
        const answer = await (await fetch("job?try=" + tries)).text();
        if (answer.includes("running") && tries) setTimeout(() => ask(tries - 1), 400);
        else say(answer);
      }
      ask(2);
    </script>
  steps: [I see "The job has ended"]
  expect: {status: passed}

- name: a page that a form has led to gives the server its time
  page: <form method="post" action="job" onsubmit="fetch('job').then(() => (location = 'waiting')); return false"><button>Start</button></form>
  pages:
    waiting: <script>setTimeout(async () => say(await (await fetch("job")).text()), 900)</script>
  steps: [I click "Start", I see "The job has ended"]
  expect: {status: passed}

- name: time that is jumped over counts against a step's timeout
  page: <button onclick="setTimeout(() => setTimeout(() => say('Ready'), 1900), 1900)">Go</button>
  steps: [I click "Go", {then: I see "Ready", timeout: 2500ms}]
  expect: {status: failed, step: 2}

- name: what an animation shows in its middle alone is seen
  page: |
    <style>@keyframes flash { 30%, 70% { opacity: 1 } }</style>
    <button onclick="note.style.animation = 'flash 1500ms'; setTimeout(() => {}, 1900)">Save</button>
    <p id="note" style="opacity: 0">Saved</p>
  steps: [I click "Save", I see "Saved"]
  expect: {status: passed}

- name: a page hears of the end of a transition before a later timer runs
  page: |
    <button onclick="bar.style.width = '200px'; setTimeout(() => order.append('B'), 900)">Go</button>
    <div id="bar" style="width: 10px; height: 9px; transition: width 600ms" ontransitionend="order.append('A')"></div>
    <p>Order: <span id="order"></span></p>
  steps: [I click "Go", 'I see "Order: AB"']
  expect: {status: passed}

- name: a server has had its time when the next action asks it
  page: |
    <button onclick="fetch('job', {method: 'POST'}).then(() => setTimeout(() => (ask.hidden = false), 900))">Start</button>
    <button id="ask" hidden onclick="fetch('job').then(async (reply) => say(await reply.text()))">Ask</button>
  steps: [I click "Start", I click "Ask", I do not see "The job has ended"]
  expect: {status: failed, step: 3}

- name: a server has had its time when a later action's timer asks it
  page: |
    <button onclick="fetch('job', {method: 'POST'})">Start</button>
    <button onclick="setTimeout(async () => say(await (await fetch('job')).text()), 900)">Ask</button>
  steps: [I click "Start", I click "Ask", I do not see "The job has ended"]
  expect: {status: failed, step: 3}

- name: a server has had its time when the page is loaded again
  page: |
    <button onclick="fetch('job', {method: 'POST'}).then(() => setTimeout(() => (sessionStorage.isStarted = 1), 900))">Start</button>
    <script>if (sessionStorage.isStarted) fetch("job").then(async (reply) => say(await reply.text()))</script>
  steps: [I click "Start", I reload the page, I see "The job has ended"]
  expect: {status: passed}

- name: a server has had its time when a link opens another tab
  page: |
    <button onclick="fetch('job', {method: 'POST'}).then(() => setTimeout(() => (result.hidden = false), 900))">Start</button>
    <a id="result" hidden target="_blank" href="job">Result</a>
  steps: [I click "Start", I click "Result", I switch to the new tab, I see "The job has ended"]
  expect: {status: passed}

- name: a request's own time limit does not run out while the page is held
  page: |
    <button onclick="setTimeout(() => fetch('echo', {signal: AbortSignal.timeout(800)}).then(
      () => say('Answered'), () => say('Too slow')), 1000)">Ask</button>
  steps: [I click "Ask", I see "Answered"]
  expect: {status: passed}

- name: an animation does not go on while the page is held
  page: |
    <button onclick="
      const fade = note.animate({ opacity: [1, 0.5] }, 1800);
      setTimeout(() => fetch('echo').then(() => requestAnimationFrame(() => say(fade.playState))), 1000)
    ">Go</button><p id="note">Note</p>
  steps: [I click "Go", I see "running"]
  expect: {status: passed}

- name: a timer does not overtake what the server pushes
  page: |
    <script>const socket = new WebSocket("$MAIN/socket/saves".replace("http", "ws"))</script>
    <button onclick="
      socket.send('Save');
      const hope = setTimeout(() => say('Saved'), 900);
      socket.onmessage = ({ data }) => data == 'Save' && clearTimeout(hope);
    ">Save</button>
  steps: [I click "Save", {then: I see "Saved", timeout: 1500ms}]
  expect: {status: failed, step: 2}
