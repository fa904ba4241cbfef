// Compiles each kernels/LAYER/NAME.ts to src/LAYER/NAME.wasm.ts. The bytes are embedded in a
// module so that they load without a disk or a network, in Node and in a browser alike.
import { readdirSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import "./build-weights.js";

const flags = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--use", "abort="];

for (const file of readdirSync("kernels", { recursive: true })) {
  if (!file.endsWith(".ts")) continue;
  const { error } = await asc.main([`kernels/${file}`, "--outFile", "kernel.wasm", ...flags], {
    stderr: process.stderr,
    writeFile(_name, bytes) {
      const base64 = Buffer.from(bytes).toString("base64");
      writeFileSync(`src/${file.replace(/\.ts$/, ".wasm.ts")}`, `export default "${base64}";\n`);
    },
  });
  if (error) throw error;
}
