// The line at the top of the GM's seat: completion, and earlier lines.
const line = byId("line") && byId("line").querySelector("[role=combobox]"), choiceList = byId("choices");
const earlierLines = []; // in memory only, as in the console
let choices = [], chosen = -1, back = 0, asking;

function fillLine(text) {
  line.value = text;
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
  fillLine(`${line.value.slice(0, line.value.length - typed.length)}${word} `);
}

async function complete() {
  const text = line.value, atItsEnd = line.selectionStart === text.length && /\S$/.test(text);
  const said = atItsEnd ? await post("complete", newKey(), isSecret() ? { line: text, secret: "on" } : { line: text }) : {};
  if (line.value === text && document.activeElement === line) offer(said.choices || []);
}

if (line) {
  line.addEventListener("input", () => {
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
    fillLine(new Map(detail).get(line));
    back = earlierLines.indexOf(line.value) + 1;
  });
}
