// The progress page, and the file that carries answers to another device or to an instructor.
import { plainPython } from "./python.js";
import { STATUS_NAMES, load, onChangeElsewhere, save, savedIds, statusOf } from "./store.js";

const LARGEST_FILE = 5e6;

function showProgress(root) {
  let done = 0;
  for (const chapter of root.querySelectorAll(".lsq-chapter")) {
    const bar = chapter.querySelector("progress");
    bar.value = 0;
    for (const item of chapter.querySelectorAll("li")) {
      const record = load(item.dataset.id);
      const status = statusOf(record, item.dataset);
      item.querySelector(".lsq-state").textContent = STATUS_NAMES.get(status) ?? (record?.text.trim() ? "Draft" : "");
      bar.value += status === "correct";
    }
    chapter.querySelector(".lsq-count").textContent = `${bar.value} of ${bar.max} correct`;
    done += bar.value;
  }
  root.querySelector(".lsq-total").textContent = `${done} of ${root.querySelectorAll("li").length} exercises correct.`;
}

function download() {
  const answers = savedIds()
    .map((id) => [id, load(id)])
    .filter(([, record]) => record?.text.trim())
    .map(([exercise, record]) => {
      const { revision, seed, text } = record;
      return { exercise, revision, seed, parts: { "": text }, status: statusOf(record) };
    });
  const text = JSON.stringify({ format: "lsqlab-answers", version: 1, student: "", answers }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "lsqlab-answers.json" }).click();
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

// Adds a file's answers to those here. No answer here is replaced without asking.
async function loadFile(file) {
  if (file.size > LARGEST_FILE) throw new Error("It is too large to be a file of answers.");
  const { answers } = await plainPython.ask({ call: "read_answers", content: await inBase64(file) });
  const clashes = answers.filter(({ id, text }) => load(id)?.text.trim() && load(id).text !== text);
  const question = `${clashes.length} of the file's answers differ from those here. Replace those here?`;
  const kept = clashes.length && !confirm(question) ? clashes : [];
  for (const { id, text, revision, seed, status } of answers.filter((answer) => !kept.includes(answer))) {
    if (load(id)?.text === text && statusOf(load(id))) continue;
    const checked = STATUS_NAMES.has(status) ? { text, status, html: "" } : undefined;
    if (!save(id, { text, revision, seed, checked })) throw new Error("This browser would not save them.");
  }
  return `Answers loaded: ${answers.length - kept.length}.${kept.length ? ` Left as they were: ${kept.length}.` : ""}`;
}

export function setUpProgress(root) {
  const [picker, notice] = [root.querySelector("input"), root.querySelector(".lsq-notice")];
  root.querySelector(".lsq-download").addEventListener("click", download);
  root.querySelector(".lsq-load").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (!picker.files.length) return;
    notice.textContent = "Reading the file…";
    const outcome = await loadFile(picker.files[0]).catch((error) => `The file was not loaded. ${error.message}`);
    picker.value = "";
    showProgress(root);
    notice.textContent = outcome;
  });
  onChangeElsewhere(() => showProgress(root));
  showProgress(root);
  root.querySelector(".lsq-actions").hidden = false;
}
