// Usage: site_bench.js CACHEPROBE RUN.json
// Times the building of sites that hold many copies of a run, and the loading of their index. Run by `make bench-site`.

const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const {Tab, launch} = require("./browsers.js");

const [program, runFile] = process.argv.slice(2);
const loads = 5;

function buildSite(folder, gpus) {
  const run = fs.readFileSync(runFile, "utf8");
  const name = JSON.stringify(JSON.parse(run).device.name);
  for (let gpu = 0; gpu < gpus; ++gpu) {
    fs.mkdirSync(path.join(folder, `data/gpu-${gpu}`), {recursive: true});
    fs.writeFileSync(path.join(folder, `data/gpu-${gpu}/run.json`), run.replace(name, `"GPU ${gpu}"`));
  }
  const start = performance.now();
  execFileSync(program, ["site", "--from", path.join(folder, "data"), "--out", path.join(folder, "site")]);
  return (performance.now() - start) / 1000;
}

// The median time from the start of navigation until the page has loaded and drawn its next frames.
async function loadTime(browserName, index) {
  const browser = await launch(browserName);
  const tab = await Tab.in(browser, browserName);
  const times = [];
  while (times.length < loads) {
    await tab.open(index);
    await tab.settle();
    times.push(await tab.page.evaluate(() => performance.now()));
  }
  await browser.close();
  return Math.round(times.sort((a, b) => a - b)[(loads - 1) / 2]);
}

async function main() {
  const rows = [];
  for (const gpus of [25, 50, 100, 200]) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cacheprobe-site-"));
    try {
      const seconds = buildSite(folder, gpus);
      const index = path.join(folder, "site/index.html");
      rows.push({"GPUs": gpus, "Build, s": Number(seconds.toFixed(1)), "ms per GPU": Math.round(1000 * seconds / gpus),
                 "Index, KB": Math.round(fs.statSync(index).size / 1000),
                 "Chromium, ms": await loadTime("chromium", index), "Firefox, ms": await loadTime("firefox", index)});
    } finally {
      fs.rmSync(folder, {recursive: true});
    }
  }
  console.table(rows);
}

main();
