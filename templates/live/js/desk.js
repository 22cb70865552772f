// The GM's seat: the Secret switch and drafts, which outlast a reload; editors that open in place; and the other pages.
function remember(name, value) {
  try { value ? sessionStorage.setItem(name, value) : sessionStorage.removeItem(name); } catch (error) { /* storage is off */ }
}
function recall(name) {
  try { return sessionStorage.getItem(name); } catch (error) { return null; }
}

// One address can serve another campaign next week, so a draft is filed under its seat.
const draftOf = (box) => `${location.pathname.split("/")[2]} ${box.form.dataset.action} ${box.form.dataset.draft} ${box.name}`;
const draftBoxes = (within) => all("[data-draft] [name]", within).filter(isBox);
const keepDraft = (form) => draftBoxes(form).forEach((box) => remember(draftOf(box), isChanged(box) && box.value));

function showSwitch() {
  document.documentElement.classList.toggle("secret-on", isSecret());
  remember("secret", isSecret() && "on");
}

async function redraw(element, address, pick) {
  const ticket = (element.ticket = {}), response = await within(60000, address).catch(() => null);
  const html = response && response.ok && (await response.text());
  if (element.ticket !== ticket) return;
  if (html) morph(element, pick(parse(html)));
  else if (!element.firstElementChild) element.textContent = "This could not be fetched. Close it, and try again.";
  announce("redrawn");
}
const fillEditor = (editor) => redraw(editor.lastElementChild, editor.dataset.from, (page) => page);
const redrawLeaf = () => redraw(byId("leaf"), location.href, (page) => page.getElementById("leaf"));

async function openEditor(editor) {
  if (reply.className === "done") dismiss();
  await fillEditor(editor);
  if (editor.open) editor.parentNode.scrollIntoView({ block: "nearest" });
}

// The figures are slow to add up, so they are left as they were asked for.
let lastId = null, redrawing = null;
function catchUp() {
  redrawing = redrawing || pause(30).then(() => {
    redrawing = null;
    all(".editor[open]").forEach(fillEditor);
    if (byId("leaf") && !all(".leaf-records").length) redrawLeaf();
  });
}

if (isSeat("gm")) {
  const idNow = () => byId("tools").querySelector("[name=since]").value;
  lastId = idNow();
  byId("secret").checked = Boolean(recall("secret"));
  showSwitch();
  on("change", "#secret", showSwitch);
  for (const box of draftBoxes(document)) box.value = recall(draftOf(box)) || box.value;
  for (const type of ["input", "change"]) on(type, "[data-draft]", keepDraft);

  document.addEventListener("answered", catchUp);
  document.addEventListener("redrawn", () => lastId !== (lastId = idNow()) && catchUp());
  on("toggle", ".editor", (editor, event) => {
    if (event.target === editor) editor.open ? openEditor(editor) : arrange(editor.lastElementChild, []);
  }, true);

  on("click", "[data-copies]", (button) => {
    const box = byId(button.dataset.copies);
    box.focus({ preventScroll: true });
    box.select();
    const ok = document.execCommand("copy"); // plain HTTP has no newer way
    tell({ ok, message: ok ? "The message is copied." : "The browser would not copy it." }, [], button);
  });
  on("change", "select[data-goes]", (select) => location.assign(select.dataset.goes + select.value));
  on("submit", "form[data-goes]", (form, event) => {
    event.preventDefault();
    location.assign(form.dataset.goes + encodeURIComponent(form.elements[0].value));
  });

  document.addEventListener("keydown", (event) => {
    const editor = event.target.closest(".editor[open]");
    if (event.altKey && !event.ctrlKey && event.code === "KeyS") byId("secret").click();
    else if (event.key === "/" && !isBox(event.target)) byId("line").elements.line.focus();
    else if (event.key === "Escape" && editor) leave(editor);
    else return;
    event.preventDefault();
  });
}
