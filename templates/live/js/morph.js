// Changes only what differs, so that half-typed text, the focus and open panels survive an update.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isSeat = (role) => document.documentElement.classList.contains(`live-${role}`);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const on = (type, selector, handle, capture) => document.addEventListener(type, (event) => {
  const target = event.target.closest && event.target.closest(selector);
  if (target) handle(target, event);
}, capture);
const announce = (type, target = document) => target.dispatchEvent(new Event(type, { bubbles: true }));

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function within(ms, address, options) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return fetch(address, { ...options, signal: controller.signal });
}

// A different data-key means a different thing, which starts afresh. What is inside data-own is the script's.
const kindOf = (node) => `${node.nodeName} ${node.dataset ? node.dataset.key || node.dataset.action || "" : ""}`;

function morph(parent, wanted) {
  const olds = new Map();
  for (const old of parent.childNodes) olds.set(kindOf(old), [...(olds.get(kindOf(old)) || []), old]);
  arrange(parent, [...wanted.childNodes].map((next) => {
    const old = (olds.get(kindOf(next)) || []).shift();
    if (old && old.nodeType !== Node.ELEMENT_NODE) { if (old.data !== next.data) old.data = next.data; }
    else if (old && !("own" in old.dataset)) morphElement(old, next);
    return old || next;
  }));
}

// Text is what gives way, since to move an element would take the focus from it.
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const old of [...parent.childNodes]) if (!wanted.has(old)) old.remove();
  let place = parent.firstChild;
  for (const node of nodes) {
    while (place && place !== node && place.nodeType === Node.TEXT_NODE) {
      const text = place;
      place = place.nextSibling;
      text.remove();
    }
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function drawnValue(box) {
  if (box.nodeName !== "SELECT") return box.defaultValue;
  const option = all("option[selected]", box)[0] || box.options[0];
  return option ? option.value : "";
}
const isBox = (node) => node.matches("select, textarea, input:not([type=hidden]):not([type=radio]):not([type=checkbox]):not([type=file])");
const isChanged = (box) => box.value !== drawnValue(box);

function morphElement(old, next) {
  const box = isBox(old), typed = box && (isChanged(old) || "keep" in old.dataset) ? old.value : null;
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === "open" || (name === "disabled" && old.nodeName === "FIELDSET")) continue;
    if (!next.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== next.getAttribute(name)) old.setAttribute(name, next.getAttribute(name));
  }
  morph(old, next);
  const value = box && (typed === null ? drawnValue(old) : typed); // if a choice has gone, none: never the next in the list
  if (box && old.value !== value) old.value = value;
}
