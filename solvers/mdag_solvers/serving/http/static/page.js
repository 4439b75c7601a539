// Solves what is typed, shows it, and runs the program again after each edit.
import { element, line, linkNames } from "./dom.js";
import { drawGraph } from "./graph.js";
import { EXAMPLES, WORDS } from "./words.js";

const $ = (id) => document.getElementById(id);
const say = (key) => WORDS[$("language").value][key];
let solved = null; // the solver's result, with the text that it is for
let latest = 0; // a reply to an earlier request is dropped
let pause, examples = 0, choseLanguage = false;

async function post(path, body) {
  const ticket = ++latest;
  clearTimeout(pause);
  let result;
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    result = await (await fetch(path, request)).json();
  } catch {
    result = { status: "error", quantities: [], error: { message: say("offline") } };
  }
  return ticket === latest ? result : null;
}

function translate() {
  document.documentElement.lang = $("language").value;
  for (const target of document.querySelectorAll("[data-say]")) target.textContent = say(target.dataset.say);
}

function fit(input) {
  const wide = [...input.value].filter((character) => character > "\u2e80").length;
  input.style.width = `${Math.max(1, input.value.length + wide) + 1.2}ch`;
}

// The problem, with a field in the place of each number. Offsets count code points.
function showStory() {
  const characters = [...solved.text], parts = [];
  let position = 0;
  for (const { name, text, start, end } of solved.quantities) {
    if (start < position) continue; // one part of the question may read a time, and another its digits
    const input = element("input", { "data-names": name, value: text, "aria-label": `${say("change")} ${text} (${name})` });
    input.addEventListener("input", () => changeNumber(input));
    fit(input);
    parts.push(characters.slice(position, start).join(""), input);
    position = end;
  }
  $("story").replaceChildren(...parts, characters.slice(position).join(""));
}

// In a program, a time of day is its minutes after midnight.
function minutesOf(typed) {
  const [found, hour, minute, half] = typed.match(/^(\d\d?)(?::(\d\d))? ?(?:([ap])\.?m\.?)?$/i) ?? [];
  if (!found || !(minute || half)) return null;
  return 60 * (half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) + Number(minute ?? 0);
}

// A number is read as it would be in a problem, so that 15%, 1,250 and "half" all work.
async function changeNumber(input) {
  fit(input);
  const name = input.dataset.names, typed = input.value.trim(), found = await post("quantities", { text: typed });
  if (!found) return;
  const [first] = found.quantities;
  let value = first?.text === typed || (first && /^[$€£¥]/.test(typed) && first.text === typed.slice(1)) ? first.exact : typed;
  if (/^-?\d+\.\d+$/.test(typed)) value = typed;
  value = minutesOf(typed) ?? value;
  const definition = new RegExp(`^\\s*?${name} *=[^\\n]*`, "m"), program = $("program").value;
  const written = `${name} = ${value}`;
  setProgram(definition.test(program) ? program.replace(definition, () => written) : `${written}\n${program}`);
  await run(input);
}

function showNumbers(inputs, editing) {
  for (const input of $("story").querySelectorAll("input")) {
    const name = input.dataset.names;
    input.removeAttribute("aria-invalid");
    if (!(name in inputs)) continue;
    const changed = inputs[name] !== solved.inputs[name];
    input.classList.toggle("changed", changed);
    if (input !== editing) input.value = changed ? inputs[name] : input.defaultValue;
    fit(input);
  }
}

function setProgram(program) {
  if ($("program").value !== program) $("program").value = program;
  $("program").rows = Math.min(16, program.split("\n").length + 1);
}

function showWorking(result, edited) {
  const { view } = result, notes = edited ? [[say("edited")]] : [...view.notes];
  if (result.status === "unsure") notes.push([say("unsure")]);
  $("answer").replaceChildren(...line(view.answer));
  $("summary").dataset.status = result.status;
  $("notes").replaceChildren(...notes.map((note) => element("p", {}, line(note))));
  const item = ({ names, label, lines }) =>
    element("li", { "data-names": names.join(" ") }, [
      element("span", { class: "label" }, [label]),
      element("div", {}, lines.map((parts) => element("p", {}, line(parts)))),
    ]);
  $("working").replaceChildren(
    ...view.sections
      .filter((section) => section.key !== "numbers")
      .flatMap((section) => [element("h2", {}, [section.title]), element("ul", {}, section.items.map(item))]),
  );
  $("graph").replaceChildren(...(view.graph.length ? [drawGraph(view.graph)] : []));
  $("drawing").hidden = !view.graph.length;
  $("working").hidden = !$("working").children.length;
}

function showFault(error) {
  $("fault").textContent = error?.message ?? "";
  $("program").setAttribute("aria-invalid", Boolean(error));
  $("result").classList.toggle("stale", Boolean(error));
}

function restore() {
  latest++;
  clearTimeout(pause);
  showFault(null);
  showNumbers(solved.inputs);
  setProgram(solved.program);
  $("restore").hidden = true;
  if (solved.view?.answer) return showWorking(solved, false);
  for (const id of ["answer", "notes"]) $(id).replaceChildren();
  $("working").hidden = $("drawing").hidden = true;
  delete $("summary").dataset.status;
}

async function run(editing) {
  const program = $("program").value;
  if (program === solved.program && !editing) return restore();
  const result = await post("run", { program, text: solved.text, language: $("language").value });
  if (!result) return;
  $("restore").hidden = false;
  showFault(result.error);
  $("message").textContent = "";
  if (result.error) {
    editing?.setAttribute("aria-invalid", "true");
    $("notes").replaceChildren(element("p", { class: "fault" }, [result.error.message.split("\n")[0]]));
    return;
  }
  showNumbers(result.view.inputs, editing);
  showWorking(result, true);
}

function showReadings() {
  const readings = (solved.alternatives ?? []).map(({ program }, index) => {
    const steps = program.split("\n").filter((text) => !/^q\d+ = [^(]*$/.test(text)).join("; ");
    const button = element("button", { type: "button" }, [...line(solved.view.alternatives[index]), element("code", {}, [steps])]);
    button.addEventListener("click", () => {
      setProgram(program);
      run();
    });
    return element("li", {}, [button]);
  });
  $("readings").replaceChildren(...readings);
  $("others").hidden = !readings.length;
}

async function solve(text) {
  const language = choseLanguage ? $("language").value : null;
  $("solve").textContent = say("solving");
  const result = await post("solve", { text, solver: $("solver").value || null, language });
  $("solve").textContent = say("solve");
  if (!result) return;
  $("language").value = result.view?.language ?? $("language").value;
  translate();
  $("message").textContent = result.error?.message ?? "";
  $("result").hidden = !result.quantities.length && !result.view?.answer;
  // With no reading from the solver, the numbers are still there to write one over.
  const inputs = result.view?.inputs ?? Object.fromEntries(result.quantities.map((q) => [q.name, q.exact]));
  const blank = [...result.quantities.map((q) => `${q.name} = ${q.exact}`), say("write"), ""].join("\n");
  solved = { ...result, text, inputs, program: result.program ?? blank };
  showStory();
  showReadings();
  restore();
}

$("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  solve($("text").value);
});
$("text").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  $("ask").requestSubmit();
});
$("solver").addEventListener("change", () => $("text").value.trim() && $("ask").requestSubmit());
$("example").addEventListener("click", () => {
  const texts = EXAMPLES[$("language").value];
  $("text").value = texts[examples++ % texts.length];
  $("ask").requestSubmit();
});
$("language").addEventListener("change", async () => {
  choseLanguage = true;
  translate();
  if (!solved) return;
  const program = $("program").value, edited = program !== solved.program;
  await solve(solved.text);
  if (!edited) return;
  setProgram(program);
  run();
});
$("program").addEventListener("input", () => {
  setProgram($("program").value);
  latest++;
  clearTimeout(pause);
  pause = setTimeout(run, 120);
});
$("restore").addEventListener("click", () => {
  restore();
  ($("story").querySelector("input") ?? $("program")).focus();
});

linkNames($("result"));
$("language").value = navigator.language.startsWith("zh") ? "zh" : "en";
translate();
const [health, listing] = await Promise.all(["health", "operators"].map(async (path) => (await fetch(path)).json()));
$("solver").append(...health.solvers.map((name) => element("option", { value: name }, [name])));
$("operators").append(
  ...listing.operators.flatMap(({ name, parameters, help }) => [
    element("dt", {}, [element("code", {}, [`${name}(${parameters.join(", ")})`])]),
    element("dd", {}, [help.split("\n")[0]]),
  ]),
);
