// Writes versions and records until it is killed or fails, and prints each one once the store has acknowledged it.
import { writeSync } from "node:fs";
import { openStore } from "gedanken";

const [folder, id] = process.argv.slice(2);
const store = openStore(folder);

try {
  for (let step = 0; ; step++) {
    const mark = `${id}-${step}`;
    if (step % 3 === 0) {
      const { version } = await store.author("note", { type: "object", description: mark });
      writeSync(1, `version ${version} ${mark}\n`);
    } else {
      await store.addRecord("note", { mark, padding: "x".repeat(Number(process.env.PADDING ?? 0)) });
      writeSync(1, `record ${mark}\n`);
    }
  }
} catch (error) {
  writeSync(2, `${error.code}: ${error.message}`);
}
