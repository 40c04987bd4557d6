// Which part of the worker's page is showing. All wording is in the templates.

import { local, plain } from "./digits.js";

const help = document.querySelector("#help");
let current = document.querySelector('[data-screen="loading"]');

export function show(name, fields = {}) {
  const screen = document.querySelector(`[data-screen="${name}"]`);
  fill(screen, fields);
  if (screen !== current) {
    [current.hidden, screen.hidden] = [true, false];
    current = screen;
    (screen.querySelector('h2[tabindex]') ?? screen).focus({ preventScroll: true });
  }
  return screen;
}

function fill(parent, fields) {
  for (const [name, value] of Object.entries(fields)) {
    for (const field of parent.querySelectorAll(`[data-field="${name}"]`)) field.textContent = local(value ?? "");
  }
}

// Shows a screen, and resolves when the worker moves on from it.
export function read(name, fields) {
  const button = show(name, fields).querySelector("[data-next]");
  return new Promise((resolve) => (button.onclick = resolve));
}

// Resolves with the number that the worker thinks they got right, or null if they decline.
export function askGuess({ about, out_of, needed }) {
  const form = show("guess", { out_of });
  for (const text of form.querySelectorAll("[data-about]")) text.hidden = text.dataset.about !== about;
  const { right, decline } = form.elements;
  Object.assign(right, { value: "", oninput: () => right.setCustomValidity("") }).focus();
  right.setCustomValidity("");
  decline.hidden = needed;
  return new Promise((resolve) => {
    decline.onclick = () => resolve(null);
    form.onsubmit = (event) => {
      event.preventDefault();
      const typed = plain(right.value.trim());
      right.setCustomValidity(/^\d+$/.test(typed) && typed <= out_of ? "" : right.dataset.invalid);
      if (right.reportValidity()) resolve(Number(typed));
    };
  });
}

export function showEnd({ state, answered, score, receipt }) {
  const { of, decimals } = document.querySelector('[data-screen="end"]').dataset;
  const amount = (text) => Number(text).toLocaleString("en", { minimumFractionDigits: decimals });
  const outOf = (part, whole) => (part === null || !whole ? null : `${part} ${of} ${whole}`);
  const figures = {
    answered: answered || null,
    earned: receipt.pay?.earned > 0 ? `${amount(receipt.pay.earned)} ${receipt.pay.currency}` : null,
    test: outOf(score.test_right, score.test_size),
    test_guess: score.test_guess,
    work: outOf(score.work_right, score.work_gold),
    work_guess: outOf(score.work_guess, score.work_size),
    memory: score.memory_accuracy?.toLocaleString("en", { style: "percent" }),
    auroc2: score.auroc2?.toFixed(2),
    minutes: Math.ceil(receipt.seconds / 60) || null,
  };
  const screen = show("end", figures);
  for (const text of screen.querySelectorAll("[data-end]")) text.hidden = text.dataset.end !== state;
  for (const part of screen.querySelectorAll("[data-if]")) part.hidden = figures[part.dataset.if] == null;
  screen.querySelector(".code").hidden = !receipt.completion_code;
  screen.querySelector(".code input").value = receipt.completion_code;
  const back = screen.querySelector("[data-return]");
  back.hidden = !receipt.return_url;
  if (receipt.return_url) back.querySelector("a").href = receipt.return_url;
}

// Trouble with the connection shows until it ends. A refusal shows for ten seconds.
export function showStatus(status, reason) {
  for (const line of document.querySelectorAll("[data-status]")) {
    if (line.dataset.status !== "refused") line.hidden = line.dataset.status !== status;
    else if (status === "refused") {
      fill(line, { reason: reason.replace(/^\w+: /, "") });
      line.hidden = false;
      setTimeout(() => (line.hidden = true), 10_000);
    }
  }
}

export const dialogIsOpen = () => Boolean(document.querySelector("dialog[open]"));

document.querySelector("#open-help").onclick = () => help.showModal();

addEventListener("keydown", (event) => {
  if (dialogIsOpen() || event.repeat) return;
  if (event.key === "?" || event.key === "؟") help.showModal();
  if (event.key === "Enter" && !event.target.closest("a, button")) {
    current.querySelector("[data-next]")?.click();
  }
});
