// The worker's path through a project. The server's `state` says which step comes next.

import { answerAll } from "./answering.js";
import { ask } from "./card.js";
import { Feed, rest } from "./feed.js";
import { takeMemoryTest } from "./memory.js";
import { askGuess, read, show, showEnd, showStatus } from "./screens.js";

const page = document.querySelector("#work").dataset;

async function work() {
  const feed = new Feed(page.work, 5, showStatus);
  let introduced = false;
  for (;;) {
    await feed.sync();
    feed.fields = {};
    const { state, answered, awaits_decision, guess } = feed.reply;
    if (guess) {
      feed.fields = { guess: { about: guess.about, right: await askGuess(guess) } };
    } else if (state === "finished" || state === "screened_out") {
      return showEnd(feed.reply);
    } else if (state === "memory_test") {
      await takeMemoryTest();
    } else if (feed.next && !answered && !introduced) {
      await read("intro");
      introduced = true;
    } else if (feed.next) {
      await answerAll(feed);
    } else {
      const long = awaits_decision || state === "paused";
      show(state === "paused" ? "paused" : awaits_decision ? "decision" : "waiting");
      await rest(long ? 5000 : 1500);
    }
  }
}

async function preview(tasks) {
  await read("intro");
  for (let n = 0; ; n = (n + 1) % tasks.length) {
    await ask(tasks[n], { answered: n, total: tasks.length });
  }
}

// The requester labels a sample of their own tasks, to make gold.
async function labelSample() {
  const feed = new Feed(page.sample, 5, showStatus);
  await feed.sync();
  await read("intro", { left: feed.reply.total - feed.reply.answered });
  await answerAll(feed);
  location.assign(page.after);
}

const samples = document.querySelector("#preview");
if (samples) preview(JSON.parse(samples.textContent));
else if (page.sample) labelSample();
else work();
