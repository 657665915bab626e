// Prints each error that Khronos's validator finds in a GLB, one a line.

const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const ERROR = 0;

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then(({ issues }) => {
  for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity === ERROR)) {
    console.log(`${code} at ${pointer}: ${message}`);
  }
});
