// One answer box: its draft, the preview while typing, and the verdict.
import { TooSlow, fetchBundle, numpyPython, plainPython } from "./python.js";
import { STATUS_NAMES, load, onChangeElsewhere, save, statusOf } from "./store.js";
import { show } from "./typeset.js";

const PAUSE_BEFORE_PREVIEW = 200;
const SECONDS_OF_GRACE = 5;

export function setUpExercise(root) {
  const { exercise: id, revision } = root.dataset;
  const seed = Number(root.dataset.seed);
  const [box, area, preview, notice, verdict] = [
    ".lsq-answer", "textarea", ".lsq-preview", ".lsq-notice", ".lsq-outcome",
  ].map((selector) => root.querySelector(selector));
  const options = [...root.querySelectorAll(".lsq-options button")];
  const codeSeconds = Number(box.dataset.codeSeconds);
  const python = codeSeconds ? numpyPython : plainPython;
  let bundle, checked, timer;

  const record = () => ({ text: area.value, revision, seed, checked });
  const chosen = () => area.value.toUpperCase().match(/\b[A-Z]\b/g) ?? [];

  function say(text, aloudOnly = false) {
    notice.textContent = text;
    notice.classList.toggle("visually-hidden", aloudOnly);
  }

  function showState() {
    const status = statusOf(record());
    if (status) root.dataset.status = status;
    else delete root.dataset.status;
    verdict.classList.toggle("lsq-stale", Boolean(checked) && !status);
    for (const option of options) option.ariaPressed = chosen().includes(option.value);
    area.rows = Math.min(30, Math.max(area.rows, area.value.split("\n").length));
  }

  function keep() {
    if (!save(id, record())) say("This browser will not save your answer. Copy it before you leave.");
    showState();
  }

  function restore() {
    const saved = load(id);
    if (!saved) return;
    if (area.value !== saved.text) area.value = saved.text;
    checked = saved.revision === revision && saved.seed === seed ? saved.checked : undefined;
    show(preview, "");
    show(verdict, checked?.html ?? "");
    say(checked && !checked.html ? (STATUS_NAMES.get(statusOf(saved)) ?? "") : "");
    showState();
  }

  async function ask(request, seconds) {
    bundle ??= await fetchBundle(id, revision);
    return python.ask(request, seconds);
  }

  async function showPreview() {
    const text = area.value;
    const wanted = () => text === area.value && text !== checked?.text;
    if (options.length || !text.trim() || text === area.defaultValue || !wanted()) return show(preview, "");
    try {
      if (!python.running) say("Loading the checker…");
      const reply = await ask(() => wanted() && { call: "preview", bundle, text });
      if (notice.textContent.startsWith("Loading")) say("");
      if (reply && wanted()) show(preview, reply.html);
    } catch (error) {
      say(`${error.message} Your draft is kept.`);
    }
  }

  async function check() {
    const text = area.value;
    clearTimeout(timer);
    say(python.running ? "Checking…" : "Checking… The checker takes a moment to load.");
    let reply;
    try {
      const seconds = codeSeconds ? codeSeconds + SECONDS_OF_GRACE : undefined;
      reply = await ask(() => ({ call: "check", bundle, text }), seconds);
    } catch (error) {
      if (!(codeSeconds && error instanceof TooSlow)) return say(`${error.message} Your draft is kept.`);
      reply = { status: "incorrect", message: "Your code ran too long, and was stopped.", html: "" };
    }
    await Promise.all([show(preview, ""), show(verdict, reply.html)]);
    checked = { text, status: reply.status, html: reply.html };
    say(`${STATUS_NAMES.get(reply.status)}. ${reply.message}`, Boolean(reply.html));
    keep();
  }

  function choose({ value }) {
    const others = box.querySelector("[data-several=true]") ? chosen().filter((letter) => letter !== value) : [];
    area.value = (chosen().includes(value) ? others : [...others, value]).sort().join(", ");
    area.dispatchEvent(new Event("input"));
    python.wake();
  }

  area.addEventListener("focus", () => python.wake(), { once: true });
  area.addEventListener("input", () => {
    if (checked && python.running) say("");
    keep();
    clearTimeout(timer);
    timer = setTimeout(showPreview, PAUSE_BEFORE_PREVIEW);
  });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) check();
  });
  root.querySelector(".lsq-check").addEventListener("click", check);
  for (const option of options) option.addEventListener("click", () => choose(option));
  onChangeElsewhere((changed) => changed === id && restore());
  restore();
  box.hidden = false;
}
