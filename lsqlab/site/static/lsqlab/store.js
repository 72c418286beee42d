// Answers, in localStorage. Each has a key of its own, so two tabs never overwrite each other's work.
// A record is {text, revision, seed, checked}, where checked is {text, status, html} or absent.
const PREFIX = `lsqlab:1:${new URL("../../", import.meta.url).pathname}:`;

export const STATUS_NAMES = new Map([
  ["correct", "✓ Correct"],
  ["incorrect", "✗ Incorrect"],
  ["incomplete", "… Incomplete"],
  ["invalid", "? Not understood"],
]);

export function load(id) {
  try {
    const record = JSON.parse(localStorage.getItem(PREFIX + id));
    return typeof record?.text === "string" ? record : null;
  } catch {
    return null;
  }
}

// False if the browser refuses: storage may be full or switched off.
export function save(id, record) {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}

export function savedIds() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

// A verdict stands only for the very text and question that were checked.
export function statusOf(record, question = record) {
  const stands =
    record?.checked?.text === record?.text &&
    record?.revision === question?.revision &&
    record?.seed === Number(question?.seed);
  return stands && STATUS_NAMES.has(record.checked.status) ? record.checked.status : "";
}

export function onChangeElsewhere(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
  addEventListener("pageshow", ({ persisted }) => persisted && savedIds().forEach(listener));
}
