// Sends forms. Each tap has a key, and the server lets a key land only once, so sending again is always safe.
const DOUBLE_TAP = 700;
const PATIENCE = 20000; // longer than the server waits for a locked campaign
const held = new Set(); // what has been tapped and is not yet answered, or only just
const unsettled = new WeakMap(); // each form's last request, until it is known to have landed
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// The first tap may have redrawn the button under the finger, so a tap is known by what it does and to whom.
const tapOf = (action, fields) => `${action} ${fields.who ?? fields.words}`;
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function fieldsOf(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    if (form.querySelector(`[name=${name}][data-list]`)) (fields[name] ??= []).push(value);
    else if (value.trim()) fields[name] = value;
  }
  for (const input of form.querySelectorAll("[data-sets]")) if (input.value.trim()) fields[input.dataset.sets] = "on";
  if ("veils" in form.dataset && byId("secret").checked) fields.secret = "on";
  return fields;
}

async function post(action, { key, body }) {
  for (const wait of [300, 1000, 0]) {
    try {
      const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
      const response = await fetch(`do/${action}`, { method: "POST", headers, body, signal: AbortSignal.timeout(PATIENCE) });
      const isJson = response.headers.get("Content-Type") === "application/json";
      return { ok: response.ok, ...(isJson ? await response.json() : { message: `${await response.text()}.` }) };
    } catch {
      await pause(wait);
    }
  }
  return { lost: true, message: "The table did not answer.", hint: "Try again: it will not count twice." };
}

async function send(form, fields, action = form.dataset.action, typed = fields) {
  const tap = "repeats" in form.dataset ? Symbol() : tapOf(action, fields);
  if (held.has(tap)) return;
  held.add(tap);
  const body = JSON.stringify(fields), last = unsettled.get(form);
  const request = last?.body === body && last.action === action ? last : { key: newKey(), body, action };
  const rest = pause(DOUBLE_TAP);
  unsettled.delete(form);
  form.classList.add("sending");
  const reply = await post(action, request);
  form.classList.remove("sending");
  if (reply.go) return location.replace(reply.go);
  if (reply.ok) typed && clear(form, typed);
  else unsettled.set(form, request);
  // A button that is aside does something else first, so what was typed stays for the next try.
  const buttons = reply.lost ? [{ label: "Try again", action, fields }] : (reply.buttons ?? []);
  tell(reply, buttons.map((b) => [b.label, () => send(form, b.fields, b.action, b.aside ? null : typed)]));
  if (reply.ok) await rest;
  held.delete(tap);
}

function clear(form, sent) {
  for (const input of form.querySelectorAll("input:not([type=hidden]), textarea")) {
    if (input.checked) input.checked = false;
    else if (input.type !== "radio" && input.value === sent[input.name]) input.value = ""; // unless typing has gone on
  }
}

let replyTimer;
function tell({ ok, lost, asks, message, hint }, buttons) {
  const box = byId("reply");
  box.className = ok ? "done" : asks ? "asks" : "failed";
  box.querySelector("b").textContent = ok || asks ? message : `${lost ? "Not confirmed" : "Failed"}. ${message}`;
  box.querySelector("span").textContent = hint ?? "";
  box.querySelectorAll(".again").forEach((button) => button.remove());
  const made = buttons.map(([textContent, onclick]) => Object.assign(document.createElement("button"), { className: "again", textContent, onclick }));
  box.querySelector(".dismiss").before(...made);
  box.hidden = !message;
  clearTimeout(replyTimer);
  if (ok) replyTimer = setTimeout(() => (box.hidden = true), 5000); // a failure stays until it has been seen
}
byId("reply").querySelector(".dismiss").onclick = () => (byId("reply").hidden = true);

document.addEventListener("submit", (event) => {
  const form = event.target, question = form.dataset.confirm, fields = fieldsOf(form);
  const action = form.querySelector("[data-picks-action]")?.value ?? form.dataset.action;
  event.preventDefault();
  if (!held.has(tapOf(action, fields)) && (!question || confirm(question))) send(form, fields, action);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});

// Real dice: the fifth tap sends them.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-face]");
  if (!button || !button.form.reportValidity() || held.size) return;
  const pad = button.closest(".pad"), { face } = button.dataset, typed = pad.typed ?? "";
  const dice = face ? typed + face : typed.slice(0, -1);
  pad.typed = dice.length < 5 ? dice : "";
  pad.querySelector(".dice").setAttribute("aria-label", `Dice so far: ${[...pad.typed].join(" ") || "none"}`);
  pad.querySelectorAll(".dice use").forEach((die, place) => die.setAttribute("href", `#die-${pad.typed[place] ?? 0}`));
  if (dice.length === 5) send(button.form, { ...fieldsOf(button.form), dice });
});
