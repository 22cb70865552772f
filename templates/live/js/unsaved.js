// What has been typed in an editor, or for the recap, is never dropped or passed over without a word.
const unsavedIn = (part) => all("form[data-action]", part).filter(isUnsaved);

// It stops at the first that is refused, whose reply then stays on the screen.
async function saveAll(part) {
  if (part.saving) return false;
  part.saving = true;
  await sending;
  const forms = unsavedIn(part).sort((a, b) => ("last" in a.dataset) - ("last" in b.dataset));
  let ok = true;
  for (const form of forms) ok = ok && form.reportValidity() && (await send(form, { action: form.dataset.action, fields: fieldsOf(form) }, typedIn(form)));
  part.saving = false;
  return ok;
}

function shut(editor) {
  editor.open = false;
  editor.firstElementChild.focus({ preventScroll: true });
}

async function saveAndShut(editor) {
  const unfinished = unsavedIn(editor).find((form) => !form.reportValidity());
  if (unfinished) tell({ message: "A box is empty or wrong, so nothing was saved." }, [["Throw the changes away", () => shut(editor)]], editor);
  else if (await saveAll(editor)) shut(editor);
}

function leave(editor) {
  if (!unsavedIn(editor).length) return shut(editor);
  ask("Your changes are not saved.", [["Save them", () => saveAndShut(editor)], ["Throw them away", () => shut(editor)]], editor);
}

on("click", ".editor[open] > summary", ({ parentNode: editor }, event) => {
  if (!unsavedIn(editor).length) return;
  event.preventDefault();
  saveAndShut(editor);
});
addEventListener("beforeunload", (event) => {
  if (!all(".editor[open]").some((editor) => unsavedIn(editor).length)) return;
  event.preventDefault();
  event.returnValue = true;
});

// The recap's title and summary are saved together, and before it is handed over.
on("landed", "#recap-words", (words) => unsavedIn(words).length && saveAll(words));
let goingOn = false;
on("click", "[data-hands-over]", (control, event) => {
  const words = byId("recap-words"), names = unsavedIn(words).map((form) => form.getAttribute("aria-label").toLowerCase());
  if (goingOn || !names.length) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const goOn = () => { goingOn = true; control.click(); goingOn = false; };
  const save = async () => {
    if (!(await saveAll(words))) return;
    await redrawing; // or the catching up would overtake the next line
    await redrawLeaf();
    goOn();
  };
  ask(`The ${names.join(" and the ")} that you typed would be left out.`, [["Save, and go on", save], ["Go on without saving", goOn]], words);
}, true);
