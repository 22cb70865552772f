// The connection to the table.
const SILENCE = 9000; // the server's heartbeat is every 4 seconds
// A browser gives one host six connections. The first few windows keep one each; the rest look once a second.
const STREAMS = 4, LOOK = 1000, windowName = `stream ${Date.now()} ${newKey()}`;
let stream, watchdog, lastHeard;

function mayStream() {
  try {
    localStorage.setItem(windowName, Date.now() + SILENCE);
    const names = Object.keys(localStorage).filter((name) => name.startsWith("stream "));
    for (const name of names) if (localStorage.getItem(name) < Date.now()) localStorage.removeItem(name);
    return names.filter((name) => name < windowName && localStorage.getItem(name)).length < STREAMS;
  } catch (error) {
    return true; // storage is turned off, so there is no knowing
  }
}

function hangUp() {
  if (stream) stream.close();
  clearTimeout(watchdog);
}

function leave() {
  hangUp();
  try { localStorage.removeItem(windowName); } catch (error) { /* likewise */ }
}

function after(patience, then) {
  clearTimeout(watchdog);
  watchdog = setTimeout(then, patience);
}

function signal(state, words) {
  byId("signal").className = state;
  if (byId("signal").textContent !== words) byId("signal").textContent = words;
}

function heard() {
  if (mayStream()) return after(SILENCE, dropped);
  stream.close();
  after(LOOK, connect);
}

function connect() {
  if (document.hidden) return leave();
  let moments = new Map(); // by this connection's numbers
  hangUp();
  mayStream();
  stream = new EventSource("events");
  after(SILENCE, dropped);
  stream.addEventListener("beat", heard);
  stream.onerror = dropped;
  stream.onmessage = ({ data }) => {
    const { regions, feed } = JSON.parse(data);
    moments = new Map(feed.map(([number, html]) => [number, html === null ? moments.get(number) : html]));
    if (data !== lastHeard) show(regions, [...moments.values()]);
    lastHeard = data;
    signal("live", "Live");
    heard();
  };
}

async function dropped() {
  stream.close();
  signal("lost", "Out of touch with the table. Trying again…");
  after(1000, connect);
  const asked = await within(5000, "events", { method: "HEAD" }).catch(() => null);
  // The seat is gone, and the page will say so. But a GM who revoked their own is waiting for the new link.
  if (asked && asked.status === 404 && !held.size) location.reload();
}

function follow() {
  document.addEventListener("visibilitychange", connect);
  document.addEventListener("answered", () => stream && stream.readyState === EventSource.CLOSED && connect());
  addEventListener("online", connect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  addEventListener("pagehide", leave);
  connect();
}
