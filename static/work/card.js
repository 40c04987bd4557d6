// The card that shows a stimulus, takes a choice and takes a confidence. It serves the memory test,
// the performance test, the work and the preview.

import { helpIsOpen, show } from "./screens.js";

const card = document.querySelector(".card");
const posts = card.querySelector(".posts");
const choices = card.querySelector(".choices");
const levels = [...card.querySelectorAll(".scale button")];
const more = card.querySelector(".more button");
let asking = null;

// Where a post ends at the fold, nothing else would show that another follows.
const markMore = () => (more.hidden = posts.scrollHeight - posts.scrollTop < posts.clientHeight + 12);
posts.onscroll = markMore;
new ResizeObserver(markMore).observe(posts);
more.onclick = () => posts.scrollBy(0, 0.8 * posts.clientHeight);

// Time spent in another tab is no part of an answer's time.
let hiddenAt = 0;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else if (asking) asking.shownAt += performance.now() - Math.max(hiddenAt, asking.shownAt);
});

// Asks for answers until the server has no more tasks to give, or wants a guess first.
export async function answerAll(feed, memory) {
  for (;;) {
    if (!feed.next) {
      const slow = setTimeout(show, 400, "loading");
      await feed.sync();
      clearTimeout(slow);
    }
    if (!feed.next || feed.reply.guess) return;
    feed.answer(await ask(feed.next, { answered: feed.answered, total: feed.reply.total, memory }));
  }
}

// Resolves with the answer to one task. For a word of the memory test, `memory` is its language.
export function ask(task, { answered, total, memory }) {
  card.classList.toggle("memory", Boolean(memory));
  posts.replaceChildren(...task.posts.map((text) => element("p", text, memory ? "word" : "post")));
  if (memory) posts.firstChild.lang = memory;
  drawChoices(task.choices, memory);
  Object.assign(card.querySelector("progress"), { max: total, value: answered });
  show("card", { answered });
  posts.scrollTop = card.parentElement.scrollTop = 0;
  markMore();
  return new Promise((resolve) => {
    asking = { task, resolve, choice: null, shownAt: performance.now() };
    choose(null);
  });
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className, dir: "auto" });
}

function drawChoices(labels, memory) {
  const drawn = JSON.stringify([labels, memory]);
  if (choices.dataset.drawn === drawn) return;
  choices.dataset.drawn = drawn;
  const keys = labels.length <= 9 ? "123456789" : "abcdefghijklmnopqrst";
  const buttons = labels.map((label, index) => {
    const button = Object.assign(document.createElement("button"), { value: keys[index] });
    button.append(element("kbd", keys[index]), element("span", memory ? choices.dataset[label] : label));
    button.onclick = () => choose(index);
    return button;
  });
  choices.replaceChildren(...buttons);
}

function choose(index) {
  if (asking) asking.choice = index;
  else index = null;
  // A button that is disabled while it has the focus would swallow the next keys.
  if (index === null && levels.includes(document.activeElement)) card.focus({ preventScroll: true });
  [...choices.children].forEach((button, place) => (button.ariaPressed = place === index));
  for (const level of levels) level.disabled = index === null;
  if (index !== null) levels[0].scrollIntoView({ block: "nearest" });
}

function rate(confidence) {
  const { task, resolve, choice, shownAt } = asking;
  const ms = Math.round(performance.now() - shownAt);
  asking = null;
  choose(null);
  resolve({ lease: task.lease, label: task.choices[choice], confidence, ms });
}

levels.forEach((button, index) => (button.onclick = () => rate(index + 1)));

// On a layout with no Latin letters or plain digits, a key counts by its place on the keyboard.
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return key.length === 1 ? code.match(/^(?:Digit|Numpad|Key)(.)$/)?.[1].toLowerCase() : undefined;
}

addEventListener("keydown", (event) => {
  if (!asking || helpIsOpen() || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const choice = [...choices.children].findIndex((button) => button.value === key);
  if (event.key === "Backspace" || event.key === "Escape") choose(null);
  else if (asking.choice !== null && /^[1-5]$/.test(key)) rate(Number(key));
  else if (choice >= 0) choose(choice);
  else return;
  event.preventDefault();
});
