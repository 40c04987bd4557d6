// The card that shows a stimulus, takes a choice and takes a confidence. It serves the memory test,
// the performance test, the work and the preview.

import { local, plain } from "./digits.js";
import { picture } from "./pictures.js";
import { dialogIsOpen, show } from "./screens.js";

const card = document.querySelector(".card");
const posts = card.querySelector(".posts");
const choices = card.querySelector(".choices");
const [rating, predicting] = [card.querySelector("#rate"), card.querySelector("#predict")];
const [levels, shares] = [rating, predicting].map((step) => [...step.querySelectorAll("button")]);
const tools = { back: card.querySelector("#back"), report: card.querySelector("#open-report"), stop: card.querySelector("#stop") };
const predicts = "predict" in document.querySelector("#work").dataset;
const more = card.querySelector(".more button");
const zoom = document.querySelector("#zoom");
let asking = null;

// Room is kept for the longest list of choices, so that nothing moves between tasks.
if (choices.dataset.own) {
  const most = Math.max(choices.dataset.own, choices.dataset.usual);
  choices.classList.toggle("many", most > 6);
  choices.style.setProperty("--rows", Math.ceil(most / (most > 6 ? 3 : 2)));
}

// Where a post ends at the fold, nothing else would show that another follows.
const markMore = () => (more.hidden = posts.scrollHeight - posts.scrollTop < posts.clientHeight + 12);
posts.onscroll = markMore;
new ResizeObserver(markMore).observe(posts);
const turn = (pages) => posts.scrollBy(0, 0.8 * pages * posts.clientHeight);
more.onclick = () => turn(1);

// Time spent in another tab is no part of an answer's time.
let hiddenAt = 0;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else if (asking) asking.shownAt += performance.now() - Math.max(hiddenAt, asking.shownAt);
});

// Resolves with the answer to one task, or with "back" or "stop". For a word of the memory test,
// `memory` is its language. `can` says which of `back`, `report` and `stop` are on offer.
export function ask(task, { answered, total, memory, can = {} }) {
  card.classList.toggle("memory", Boolean(memory));
  posts.replaceChildren(...task.posts.map((text) => post(text, memory ? "word" : "post")));
  if (memory) posts.firstChild.lang = memory;
  drawChoices(task.choices, memory);
  for (const [name, button] of Object.entries(tools)) if (button) button.disabled = !can[name];
  Object.assign(card.querySelector("progress"), { max: total, value: answered });
  show("card", { answered });
  posts.scrollTop = card.parentElement.scrollTop = 0;
  markMore();
  return new Promise((resolve) => {
    asking = { task, resolve, predicts: predicts && !memory, shownAt: performance.now() };
    if (task.image) drawPicture(asking, picture(task.image).state === "broken");
    choose(null);
  });
}

// No choice is taken, and no time runs, until the image shows or is known not to.
function drawPicture(mine, afresh) {
  const found = picture(mine.task.image, { afresh });
  const frame = card.querySelector("#picture").content.firstElementChild.cloneNode(true);
  posts.querySelector(".picture")?.remove();
  posts.prepend(frame);
  frame.querySelector(".enlarge").prepend(Object.assign(found.image, { alt: frame.dataset.alt }));
  frame.querySelector(".enlarge").onclick = () => enlarge(found.image);
  frame.querySelector(".retry").onclick = () => {
    card.focus({ preventScroll: true });
    drawPicture(mine, true);
  };
  frame.querySelector(".give-up")?.addEventListener("click", () => {
    finish({ lease: mine.task.lease, skip: true, report: "The image could not be loaded." });
  });
  const draw = () => {
    if (asking !== mine) return;
    for (const part of frame.children) part.hidden = part.dataset.when !== found.state;
    Object.assign(mine, { waits: found.state === "loading", shownAt: performance.now() });
    choose(null);
    markMore();
  };
  draw();
  if (mine.waits) found.settled.then(draw);
}

function enlarge(image) {
  zoom.querySelector("input").checked = false;
  zoom.querySelector(".view").replaceChildren(image.cloneNode());
  zoom.showModal();
}
zoom.onclose = () => card.focus({ preventScroll: true });

export function showEarned(earned) {
  const field = card.querySelector('[data-field="earned"]');
  field.textContent = earned ? field.dataset.after + local(earned) : "";
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className, dir: "auto" });
}

// Handles and addresses are set apart, so that the writer's own words decide the post's direction.
function post(text, className) {
  const drawn = element("p", "", className);
  drawn.append(...text.split(/(^RT\b|\B@\w+|https?:\/\/[!-~]+)/).map((part, n) => (n % 2 ? element("bdi", part) : part)));
  return drawn;
}

function drawChoices(labels, memory) {
  const drawn = JSON.stringify([labels, memory]);
  if (choices.dataset.drawn === drawn) return;
  choices.dataset.drawn = drawn;
  const keys = labels.length <= 9 ? "123456789" : "abcdefghijklmnopqrst";
  const buttons = labels.map((label, index) => {
    const button = Object.assign(document.createElement("button"), { value: keys[index] });
    button.append(element("kbd", local(keys[index])), element("span", memory ? choices.dataset[label] : label));
    button.onclick = () => choose(index);
    return button;
  });
  choices.replaceChildren(...buttons);
}

function choose(index) {
  for (const button of choices.children) button.disabled = Boolean(asking?.waits);
  if (asking?.waits) index = null;
  if (asking) Object.assign(asking, { choice: index, confidence: null });
  else index = null;
  // A button that is disabled or hidden while it has the focus would swallow the next keys.
  if (document.activeElement.closest(".scale")) card.focus({ preventScroll: true });
  [...choices.children].forEach((button, place) => (button.ariaPressed = place === index));
  for (const level of levels) level.disabled = index === null;
  [rating.hidden, predicting.hidden] = [false, true];
  if (index !== null) levels[0].scrollIntoView({ block: "nearest" });
}

// The prediction takes the place of the confidence scale, so that nothing moves.
function rate(level) {
  if (!asking) return;
  const { task, choice, confidence, shownAt } = asking;
  if (asking.predicts && !confidence) {
    asking.confidence = level;
    card.focus({ preventScroll: true });
    [rating.hidden, predicting.hidden] = [true, false];
    return;
  }
  const given = confidence ? { confidence, prediction: Number(shares[level - 1].value) } : { confidence: level };
  finish({ lease: task.lease, label: task.choices[choice], ...given, ms: Math.round(performance.now() - shownAt) });
}

function finish(outcome) {
  const done = asking;
  asking = null;
  if (document.activeElement.closest(".tools")) card.focus({ preventScroll: true });
  choose(null);
  done?.resolve(outcome);
}

for (const scale of [levels, shares]) scale.forEach((button, n) => (button.onclick = () => rate(n + 1)));
tools.back.onclick = () => finish("back");
if (tools.stop) {
  const [dialog, text] = [document.querySelector("#report"), document.querySelector("#report-text")];
  tools.stop.onclick = () => finish("stop");
  tools.report.onclick = () => {
    dialog.returnValue = text.value = "";
    dialog.showModal();
  };
  dialog.onclose = () => {
    if (dialog.returnValue === "send") finish({ lease: asking.task.lease, skip: true, report: text.value });
  };
}

// On a layout with no Latin letters or plain digits, a key counts by its place on the keyboard.
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(plain(key))) return plain(key).toLowerCase();
  return key.length === 1 ? code.match(/^(?:Digit|Numpad|Key)(.)$/)?.[1].toLowerCase() : undefined;
}

addEventListener("keydown", (event) => {
  if (!asking || dialogIsOpen() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const choice = [...choices.children].findIndex((button) => button.value === key);
  if (event.key === "Backspace" || event.key === "Escape") choose(null);
  else if (event.key === tools.back.ariaKeyShortcuts) tools.back.click();
  else if (event.key === "ArrowDown") turn(1);
  else if (event.key === "ArrowUp") turn(-1);
  else if (key === "z") posts.querySelector(".enlarge:not([hidden])")?.click();
  else if (asking.choice !== null && /^[1-5]$/.test(key)) rate(Number(key));
  else if (choice >= 0) choose(choice);
  else return;
  event.preventDefault();
});
