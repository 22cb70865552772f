// Sends forms, one at a time. Each tap has a key, and the server lets a key land only once, so a retry is always safe.
const DOUBLE_TAP = 700, PATIENCE = 8000;
const held = new Set(); // what has been tapped and is not yet answered, or only just
const unconfirmed = new WeakMap(); // each form's last tap, if it may or may not have landed
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const isSecret = () => Boolean(byId("secret") && byId("secret").checked);
// The first tap may have redrawn the form, so a tap is known by what it does.
const tapOf = (action, fields) => JSON.stringify([action, { ...fields, since: "", secret: "" }]);
const isUnsaved = (form) => [...form.elements].some((box) => isBox(box) && !box.matches(":disabled") && isChanged(box));
const typedIn = (form) => [...form.elements].map((box) => [box, box.value]);
let sending = Promise.resolve(), clicked = null, lastWasSent = false;
let lastSpot = null; // where a form was last tapped, until a little after its answer

function fieldsOf(form, button) {
  const fields = {};
  for (const box of [...form.elements, button]) {
    if (!box || !box.name || box.matches(":disabled") || box.type === "file") continue;
    if ((box.nodeName === "BUTTON" && box !== button) || (/radio|checkbox/.test(box.type) && !box.checked)) continue;
    const wanted = "edits" in form.dataset && isBox(box) ? isChanged(box) && (box.value.trim() || "clears" in box.dataset) : box.value.trim();
    if ("list" in box.dataset) fields[box.name] = [...(fields[box.name] || []), box.value];
    else if (wanted || "always" in box.dataset) fields[box.name] = box.value;
    if (wanted && box.dataset.with) fields[box.dataset.with] = form.elements[box.dataset.with].value;
  }
  return fields;
}

function fileOf(form) {
  const [box] = all("[type=file]:enabled", form), reader = new FileReader();
  return box && new Promise((resolve) => {
    reader.onloadend = () => resolve({ file: (reader.result || "").replace(/^[^,]*,?/, ""), file_name: box.files[0].name });
    reader.readAsDataURL(box.files[0]);
  });
}

async function post(action, key, fields, patience = PATIENCE) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key }, end = Date.now() + patience;
  for (const wait of [300, 1000, 0]) {
    try {
      const response = await within(end - Date.now(), `do/${action}`, { method: "POST", headers, body: JSON.stringify(fields) });
      if (response.headers.get("Content-Type") === "application/json") return { ok: response.ok, ...(await response.json()) };
      if (response.status === 413) return { message: "That is too large to send.", hint: "Shorten it, or send it in parts." };
      if (response.status < 500) return { message: await response.text() }; // else a proxy has lost the table
    } catch (error) { /* no answer */ }
    if (Date.now() + wait >= end) break;
    await pause(wait);
  }
  return { lost: true, message: "The table did not answer.", hint: "Try again: it will not count twice." };
}

// `typed` is what the boxes held, to be cleared once it has landed. The switch is read at each try. Says if it landed.
function send(form, { action, fields, aside, open }, typed) {
  const tap = tapOf(action, fields), counts = "repeats" in form.dataset, last = unconfirmed.get(form);
  const key = last && last.tap === tap ? last.key : newKey(), rest = pause(DOUBLE_TAP);
  if ("veils" in form.dataset && !aside && !open && isSecret()) fields = { ...fields, secret: "on" };
  if (!counts) held.add(tap);
  unconfirmed.delete(form);
  remark("");
  form.setAttribute("aria-busy", "true");
  return (sending = sending.then(async () => {
    const said = await post(action, key, fields, "slow" in form.dataset ? 8 * PATIENCE : PATIENCE);
    form.removeAttribute("aria-busy");
    if (said.lost) unconfirmed.set(form, { tap, key });
    if (!aside) said.ok ? clear(form, typed) : form.dispatchEvent(new CustomEvent("unsent", { detail: typed }));
    if (said.go) return location.assign(said.go);
    const buttons = said.lost ? [{ label: "Try again", action, fields, aside, open }] : said.buttons || [];
    tell(said, buttons.map((b) => [b.label, () => (b.fill ? fillLine(b.fill, b.roll) : send(form, b, typed))]), form);
    announce("answered");
    (said.ok ? rest : Promise.resolve()).then(() => held.delete(tap));
    return said.ok;
  }));
}

function clear(form, typed) {
  for (const [box, was] of typed) {
    if (/radio|checkbox/.test(box.type)) box.checked = box.defaultChecked;
    else if (box.type === "file") box.value = "";
    else if (!isBox(box) || "keep" in box.dataset) continue;
    else if (box.value === was) box.value = drawnValue(box);
    else if (!drawnValue(box) && form.id !== "line" && box.value.startsWith(was)) box.value = box.value.slice(was.length); // typing has gone on
  }
  const holder = "closes" in form.dataset && form.closest("details");
  if (holder && !(holder.matches(".editor") && unsavedIn(holder).length)) holder.open = false;
  keepDraft(form); // it may have left the page by now, where no event of its is heard
  announce("landed", form);
  announce("change", form);
}

// The second half of a double click may land on another button, if the first has redrawn the page.
// A browser counts clicks only on a still mouse, so a finger's second tap is known by its place.
const isNear = (one, other) => one && other && Math.hypot(one.x - other.x, one.y - other.y) < 30;
on("click", "*", (target, event) => {
  const spot = event.detail && { x: event.clientX, y: event.clientY };
  if (event.detail < 2) lastWasSent = false;
  if (!isNear(spot, lastSpot)) lastSpot = null;
  clicked = target.closest("button") && { button: target.closest("button"), twice: event.detail > 1, spot };
});

on("submit", "[data-action]", async (form, event) => {
  const { button, twice, spot } = clicked && clicked.button.form === form ? clicked : {};
  const { action, confirm: question } = form.dataset, fields = fieldsOf(form, button);
  const typed = typedIn(form), file = fileOf(form), slidUnder = spot && lastSpot && lastSpot.form !== form;
  event.preventDefault();
  clicked = null;
  if (action === "line" && !fields.line) return;
  if (slidUnder || (!("repeats" in form.dataset) && (held.has(tapOf(action, fields)) || (twice && lastWasSent)))) {
    return remark("That was a double tap, so it counted once.");
  }
  if (question && !confirm(question)) return;
  lastWasSent = true;
  const mine = (lastSpot = spot && { ...spot, form });
  const answered = send(form, { action, fields: file ? { ...fields, ...(await file) } : fields }, typed);
  announce("sent", form);
  if (await answered) await pause(DOUBLE_TAP);
  if (lastSpot === mine) lastSpot = null;
});

// Enter sends a form only from a box where that can mean one thing.
on("keydown", ".stepper > input, [data-leads-on]", (box, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const boxes = [...box.form.elements].filter(isBox), next = boxes[boxes.indexOf(box) + 1];
  next ? next.focus() : tell({ ok: true, message: "Up or down? Choose − or +." }, [], box.form);
});

on("keydown", "textarea", (box, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.querySelector("button").click();
});

// A box that is out of sight is never sent, and Save shows only where there is something to save.
function tidyForms() {
  for (const part of all("[data-only], [data-unless]")) {
    const [name, value] = (part.dataset.only || part.dataset.unless).split(" ");
    const chooser = part.form.querySelector(`select[name="${name}"], [name="${name}"]:checked`);
    part.disabled = !chooser || (chooser.value === value) !== Boolean(part.dataset.only);
  }
  for (const save of all("button.save")) save.classList.toggle("due", isUnsaved(save.form));
}
for (const type of ["input", "change", "redrawn"]) document.addEventListener(type, tidyForms);
tidyForms();
