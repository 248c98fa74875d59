import { writeFileSync } from "node:fs";

const [benchmark, out, corpus] = process.argv.slice(2);
const { default: measure } = await import(benchmark);
writeFileSync(out, JSON.stringify(await measure({ corpus: corpus || undefined })));
