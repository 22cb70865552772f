// The line at the top of the GM's seat: completion, and earlier lines.
const line = byId("line") && byId("line").querySelector("[role=combobox]"), choiceList = byId("choices");
const earlierLines = []; // in memory only, as in the console
let choices = [], chosen = -1, back = 0, begun = "", asking;

// A line that a button begins is about a roll, for as long as it keeps that beginning.
function fillLine(text, roll = "") {
  line.value = begun = text;
  line.form.elements.roll.value = roll;
  line.focus();
  offer([]);
  announce("change", line);
}

function offer(found, place = -1) {
  [choices, chosen] = [found, place];
  arrange(choiceList, choices.map(({ label }, at) => {
    const option = Object.assign(document.createElement("li"), { id: `choice-${at}`, textContent: label });
    option.setAttribute("role", "option");
    option.setAttribute("aria-selected", at === chosen);
    option.onmousedown = (event) => { event.preventDefault(); take(at); };
    return option;
  }));
  choiceList.hidden = !choices.length;
  line.setAttribute("aria-expanded", !choiceList.hidden);
  chosen < 0 ? line.removeAttribute("aria-activedescendant") : line.setAttribute("aria-activedescendant", `choice-${chosen}`);
}

function take(place) {
  const { word, typed } = choices[place];
  fillLine(`${line.value.slice(0, line.value.length - typed.length)}${word} `, line.form.elements.roll.value);
}

async function complete() {
  const text = line.value, atItsEnd = line.selectionStart === text.length && /\S$/.test(text);
  const said = atItsEnd ? await post("complete", newKey(), isSecret() ? { line: text, secret: "on" } : { line: text }) : {};
  if (line.value === text && document.activeElement === line) offer(said.choices || []);
}

if (line) {
  line.addEventListener("input", () => {
    if (!line.value.startsWith(begun)) line.form.elements.roll.value = "";
    offer([]);
    clearTimeout(asking);
    asking = setTimeout(complete, 70);
  });
  line.addEventListener("blur", () => offer([]));
  line.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (choices.length && step) offer(choices, ((step < 0 && chosen < 1 ? choices.length : chosen) + step) % choices.length);
    else if (choices.length && ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && chosen >= 0))) take(Math.max(chosen, 0));
    else if (choices.length && event.key === "Escape") offer([]);
    else if (step && line.value === (earlierLines[back - 1] || "")) {
      back = Math.max(0, Math.min(back - step, earlierLines.length));
      fillLine(earlierLines[back - 1] || "");
    } else return;
    event.preventDefault();
  });
  // It is cleared at once, for the next line. One that is not logged comes back, and ↑ has it too.
  line.form.addEventListener("sent", () => {
    earlierLines.unshift(line.value);
    back = 0;
    fillLine("");
  });
  line.form.addEventListener("unsent", ({ detail }) => {
    if (line.value) return;
    fillLine(...[line, line.form.elements.roll].map((box) => new Map(detail).get(box)));
    back = earlierLines.indexOf(line.value) + 1;
  });
}
