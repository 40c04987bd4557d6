// The memory test: instructions, a practice, the study words, and a judgment of each word.

import { answerAll } from "./answering.js";
import { ask } from "./card.js";
import { Feed } from "./feed.js";
import { read, showStatus } from "./screens.js";
import { Shelf } from "./storage.js";
import { study } from "./study.js";

const page = document.querySelector("#work").dataset;

export async function takeMemoryTest() {
  const feed = new Feed(page.memory, 20, showStatus);
  const shelf = new Shelf(`${page.name} memory`);
  feed.fields = { project: Number(page.project), ...shelf.get("progress") };
  await feed.sync();
  if (feed.reply.state === "study") {
    if (feed.reply.studied) {
      await read("memory-resume", { words: feed.reply.study.length });
    } else {
      await read("memory-intro", { words: feed.reply.study.length });
      await practise(feed.reply);
      await read("practice-done", { words: feed.reply.study.length });
    }
    await feed.sync(); // another device may have shown some of the words meanwhile
    const { attempt } = feed.reply;
    await study(feed.reply, (studied) => {
      shelf.set("progress", (feed.fields = { attempt, studied }));
      feed.sync();
    });
  }
  if (feed.reply.state !== "done") {
    await read("judging-intro");
    await answerAll(feed, feed.reply.language);
  }
  shelf.delete("progress");
}

// Nothing of the practice is sent, and its words are not in the test.
async function practise({ practice, word_ms, language }) {
  await study({ study: practice.slice(0, 3), studied: 0, word_ms, language });
  await read("practice-judging");
  const asked = [1, 3, 4, 0].map((place) => practice[place]);
  for (const [answered, word] of asked.entries()) {
    await ask({ posts: [word], choices: ["old", "new"] }, { answered, total: asked.length, memory: language });
  }
}
