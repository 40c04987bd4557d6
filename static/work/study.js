// The memory test's first half: words shown one by one, on the browser's frame clock.

import { dialogIsOpen, read, show } from "./screens.js";

const BLANK_MS = 250;
const LONGEST_FRAME = 100;
let wasAway = false;
document.addEventListener("visibilitychange", () => (wasAway ||= document.hidden));

// `onShown` hears each word's number as it appears, so that a reload never shows it again.
export async function study({ study: words, studied, word_ms, language }, onShown) {
  const screen = show("study");
  const [display, progress] = [screen.querySelector(".word"), screen.querySelector("progress")];
  Object.assign(progress, { max: studied + words.length, value: studied });
  display.lang = language;
  wasAway = false;
  const clock = { last: await frame(), owed: 0 };
  for (const word of words) {
    await pass(clock, BLANK_MS);
    display.textContent = word;
    progress.value = ++studied;
    onShown?.(studied);
    await pass(clock, word_ms - BLANK_MS);
    display.textContent = "";
  }
}

const frame = () => new Promise(requestAnimationFrame);

// Ends on the frame nearest to the time, and carries the difference, so that no error builds up.
async function pass(clock, ms) {
  let step = 0;
  for (clock.owed += ms; clock.owed > step / 2; clock.owed -= step) {
    let now = await frame();
    if (wasAway || dialogIsOpen()) {
      await read("study-paused");
      show("study");
      wasAway = false;
      clock.last = now = await frame();
    }
    [step, clock.last] = [Math.min(now - clock.last, LONGEST_FRAME), now];
  }
}
