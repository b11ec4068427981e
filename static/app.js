// Every page works without this script. It adds the live preview, parts that
// update by themselves, and rows and filters that need no page load.
"use strict";

// Set before the first paint, so that the controls it replaces never flash.
document.documentElement.classList.add("js");

const TYPING_PAUSE = 200;
const POLL_INTERVAL = 2000;
const BODY_LIMIT = 1 << 20;

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const encode = (form) => new URLSearchParams(new FormData(form));

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function debounce(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_PAUSE);
  };
}

// load fetches HTML. It returns null, and says why, if there is nothing to show.
async function load(url, options = {}) {
  const report = (text) => setText(byId("connection"), text);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(15000), ...options });
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    if (response.ok || response.status === 304) {
      report("");
      return { parts: template.content, tag: response.headers.get("ETag") };
    }
    const cause = template.content.querySelector("h1")?.textContent ?? "The server did not answer";
    report(`${cause}. This page is not updating, but what you typed is still here.`);
  } catch {
    report("Countersign cannot be reached. This page is not updating, but what you typed is still here.");
  }
  return null;
}

// latest returns a load that yields null once a later call has overtaken it.
function latest() {
  let calls = 0;
  return async (url, options) => {
    const call = ++calls;
    const result = await load(url, options);
    return call === calls ? result : null;
  };
}

// Parts that update

const served = new Map();

// update swaps in each live part that the server has changed, keeping folds and focus.
function update(parts) {
  for (const next of all("[data-live]", parts)) {
    const part = byId(next.id);
    if (!part || served.get(next.id) === next.outerHTML) continue;
    served.set(next.id, next.outerHTML);

    const focused = part.contains(document.activeElement) ? document.activeElement : null;
    const folds = new Map(all("details[id]", part).map((fold) => [fold.id, fold.open]));
    if (next.dataset.announce !== part.dataset.announce) setText(byId("announcer"), next.dataset.announce);
    Object.assign(part.dataset, next.dataset);
    part.replaceChildren(...next.childNodes);

    for (const fold of all("details[id]", part)) fold.open = folds.get(fold.id) ?? fold.open;
    const same = (other) => (focused.id ? other.id === focused.id : focused.href && other.href === focused.href);
    if (focused) all("a, button, summary", part).find(same)?.focus({ preventScroll: true });
  }
}

function poll(source) {
  let timer, tag;
  const next = latest();
  async function check() {
    clearTimeout(timer);
    if (document.hidden) return;
    const url = source.dataset.poll;
    const result = await next(url, { headers: tag ? { "If-None-Match": tag } : {} });
    if (result && url === source.dataset.poll) {
      tag = result.tag;
      update(result.parts);
    }
    clearTimeout(timer);
    timer = setTimeout(check, POLL_INTERVAL);
  }
  document.addEventListener("visibilitychange", check);
  timer = setTimeout(check, POLL_INTERVAL / 4);
}

function filterAsTyped(form) {
  const next = latest();
  const apply = debounce(async () => {
    const url = new URL(form.action);
    url.search = new URLSearchParams([...encode(form)].filter(([, value]) => value));
    const page = url.href;
    url.searchParams.set("fragment", "1");
    const result = await next(url);
    if (!result) return;
    history.replaceState(null, "", page);
    update(result.parts);
  });
  form.addEventListener("input", apply);
}

// The request form

function answerOf(form, name) {
  const locked = byId(name)?.dataset.value;
  if (locked !== undefined) return locked;
  const input = form.elements.namedItem(name);
  return input.type === "checkbox" ? String(input.checked) : input.value;
}

function applies(form, field) {
  const { when, whenValues } = field.dataset;
  return !when || (JSON.parse(whenValues).includes(answerOf(form, when)) && applies(form, byId(`field:${when}`)));
}

// showErrors holds back an error while its field is being typed in, or has not been reached.
function showErrors(form, parts) {
  const errors = new Map(all("[data-error-for]", parts).map((error) => [error.dataset.errorFor, error]));
  for (const field of all(".field", form)) {
    const name = field.id.replace("field:", "");
    const error = errors.get(name);
    const reached = error && ("answered" in error.dataset || "edited" in field.dataset);
    const shown = error && (field.classList.contains("invalid") || (reached && !field.contains(document.activeElement)));
    setProblem(name, shown ? error.textContent : "");
  }
}

function setProblem(name, text) {
  setText(byId(`error:${name}`), text);
  byId(`field:${name}`).classList.toggle("invalid", text !== "");
  if (byId(name).matches("input, select, textarea")) byId(name).ariaInvalid = text ? "true" : null;
}

// showPreview keeps the last manifest, marked as such, while the answers make none.
function showPreview(parts) {
  const manifest = byId("manifest");
  const next = parts.getElementById("manifest");
  const before = new Set(all(".line code", manifest).map((line) => line.textContent));
  const stale = "pending" in next.dataset && before.size > 0;
  manifest.classList.toggle("stale", stale);
  if (stale) next.remove();
  update(parts);
  if (before.size === 0) return;
  for (const line of all(".line code", manifest)) {
    if (!before.has(line.textContent)) line.parentElement.classList.add("fresh");
  }
}

function renumber(rows) {
  [...rows.children].forEach((row, i) => setText(row.querySelector("[data-position]"), String(i + 1)));
}

// addRow takes only the new row from the server's page, so nothing typed meanwhile is lost.
async function addRow(form, list) {
  const body = encode(form);
  body.set("op", `add:${list}`);
  const result = await load(form.action, { method: "POST", body });
  const rows = byId(`rows:${list}`);
  if (!result || !rows) return;
  const row = result.parts.getElementById(rows.id).lastElementChild;
  if (byId(row.id)) return setProblem(list, result.parts.getElementById(`error:${list}`).textContent);
  rows.append(row);
  renumber(rows);
  row.querySelector("input:not([type=hidden]), select, textarea")?.focus();
}

function removeRow(name) {
  const row = byId(`row:${name}`);
  const rows = row.parentElement;
  row.remove();
  renumber(rows);
  rows.nextElementSibling.focus();
}

function enhance(form) {
  const next = latest();
  const preview = debounce(async () => {
    const result = await next(`${form.action}?fragment=1`, { method: "POST", body: encode(form) });
    if (!result) return;
    showErrors(form, result.parts);
    showPreview(result.parts);
  });
  const showWhatApplies = () => {
    for (const field of all("[data-when]", form)) field.toggleAttribute("data-ignored", !applies(form, field));
  };

  form.addEventListener("input", (event) => {
    for (let field = event.target.closest(".field"); field; field = field.parentElement.closest(".field")) {
      field.dataset.edited = "";
    }
    showWhatApplies();
    preview();
  });
  form.addEventListener("focusout", (event) => event.target.closest("[data-edited]") && preview());
  form.addEventListener("submit", async (event) => {
    const [op, target] = event.submitter.value.split(":");
    if (op === "submit") return;
    event.preventDefault();
    if (op === "add") await addRow(form, target);
    if (op === "remove") removeRow(target);
    preview();
  });
  // Going back to the page restores its answers, but not what followed from them.
  addEventListener("pageshow", () => {
    showWhatApplies();
    if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") preview();
  });
}

// Every page

// guardPost stops a second click, and a form so large that the server would drop it unread.
function guardPost(event) {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (encode(form).toString().length > BODY_LIMIT - 1024) {
    event.preventDefault();
    setText(byId("connection"), "This form holds more than the limit of 1 MiB. Shorten its longest answer.");
  } else if (form.ariaBusy) {
    event.preventDefault();
  } else {
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 3000);
  }
}

// reveal opens the folds around a linked field and puts the caret in it.
function reveal(hash) {
  const target = byId(decodeURIComponent(hash.slice(1)));
  const field = target?.closest(".field");
  if (!field) return false;
  for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  field.scrollIntoView({ block: "center" });
  target.focus({ preventScroll: true });
  return true;
}

async function copy(button) {
  await navigator.clipboard.writeText(button.dataset.copy);
  button.firstChild.textContent = "Copied";
  setText(byId("announcer"), "Copied");
  setTimeout(() => (button.firstChild.textContent = "Copy"), 2000);
}

document.addEventListener("submit", guardPost);

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && reveal(link.hash)) event.preventDefault();
  const copier = event.target.closest("[data-copy]");
  if (copier) copy(copier);
  if (!event.target.closest("#account")) byId("account")?.removeAttribute("open");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !byId("account")?.open) return;
  byId("account").open = false;
  byId("account-toggle").focus();
});

document.addEventListener("DOMContentLoaded", () => {
  for (const part of all("[data-live]")) served.set(part.id, part.outerHTML);
  all("[data-poll]").forEach(poll);
  all("[data-filter]").forEach(filterAsTyped);
  all("#request-form").forEach(enhance);
  if (byId("error-summary")) byId("error-summary").focus();
  else if (location.hash) reveal(location.hash);
});
