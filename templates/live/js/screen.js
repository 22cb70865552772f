// Keeps the page like the server's screen. The server draws everything; nothing here knows a rule.
const byId = (id) => document.getElementById(id);
const isSeat = (role) => document.documentElement.classList.contains(`live-${role}`);
const SILENCE = 25000; // the server's heartbeat is every 10 seconds
const OMEN = 8000;

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

// Changes only what differs, so that half-typed text, the focus and open panels survive an update.
// A different data-key means a different thing, which starts afresh. What is inside data-own is the script's.
function morph(parent, wanted) {
  const olds = [...parent.childNodes];
  for (const next of [...wanted.childNodes]) {
    const old = olds.shift();
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName || old.dataset?.key !== next.dataset?.key) old.replaceWith(next);
    else if (old.nodeType !== Node.ELEMENT_NODE) { if (old.data !== next.data) old.data = next.data; }
    else if (!("own" in old.dataset)) morphElement(old, next);
  }
  for (const old of olds) old.remove();
}

function morphElement(old, next) {
  const chosen = old.nodeName === "SELECT" && old.value;
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === next.getAttribute(name)) continue;
    if (next.hasAttribute(name)) old.setAttribute(name, next.getAttribute(name));
    else old.removeAttribute(name);
  }
  morph(old, next);
  if (chosen) old.value = chosen; // if that choice has gone, none: never the next name in the list
}

let shown = null; // the feed's elements by this connection's numbers; null until its first message

function show({ regions, feed }) {
  for (const [id, html] of Object.entries(regions)) morph(byId(id), parse(html));
  const list = byId("feed"), before = shown ?? new Map();
  let landing = shown !== null; // what is new at the top has just happened
  shown = new Map(feed.map(([number, html]) => {
    const item = html === null ? before.get(number) : parse(html).firstElementChild;
    landing &&= !before.has(number);
    if (landing) land(item);
    return [number, item];
  }));
  const items = [...shown.values()];
  for (const old of [...list.children]) if (!items.includes(old)) old.remove();
  items.forEach((item, place) => list.children[place] === item || list.insertBefore(item, list.children[place] ?? null));
  fit();
}

// Nobody scrolls a TV, so a large party is drawn smaller.
function fit() {
  const party = byId("party");
  for (let percent = 100; isSeat("table") && percent >= 30; percent -= 5) {
    document.body.style.setProperty("--fit", percent / 100);
    if (party.scrollHeight <= party.clientHeight + 1) break;
  }
}
addEventListener("resize", fit);

let omenTimer;
function land(item) {
  item.classList.add("landed");
  const card = item.querySelector(".omen"), omen = byId("omen");
  if (!card || isSeat("gm")) return;
  omen.replaceChildren(card.cloneNode(true));
  omen.hidden = false;
  omen.source = item;
  clearTimeout(omenTimer);
  omenTimer = setTimeout(() => (omen.hidden = true), OMEN);
}
byId("omen").addEventListener("click", () => (byId("omen").hidden = true));

let stream, watchdog;
function listen(patience, then) {
  clearTimeout(watchdog);
  watchdog = setTimeout(then, patience);
}

function signal(state, words) {
  byId("signal").className = state;
  if (byId("signal").textContent !== words) byId("signal").textContent = words;
}

function connect() {
  stream?.close();
  clearTimeout(watchdog);
  if (document.hidden) return; // a browser has six connections to share among its tabs
  shown = null;
  stream = new EventSource("events");
  listen(SILENCE, dropped);
  stream.addEventListener("beat", () => listen(SILENCE, dropped));
  stream.onerror = dropped;
  stream.onmessage = (event) => {
    show(JSON.parse(event.data));
    if (!byId("omen").source?.isConnected) byId("omen").hidden = true; // it was undone, or made secret
    signal("live", "Live");
  };
  if (isSeat("table")) navigator.wakeLock?.request().catch(() => {});
}

async function dropped() {
  stream.close();
  signal("lost", "Out of touch with the table. Trying again…");
  listen(1000, connect);
  const asked = await fetch("events", { method: "HEAD", signal: AbortSignal.timeout(5000) }).catch(() => null);
  // The seat is gone, and the page will say so. But a GM who revoked their own is waiting for the new link.
  if (asked?.status === 404 && !held.size) location.reload();
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
connect();
