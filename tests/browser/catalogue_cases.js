const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {it} = require("node:test");
const {fileURLToPath} = require("node:url");
const {screens} = require("./browsers.js");

const indexOf = (pages, site) => path.join(pages, site, "index.html");

async function compare(tab, count) {
  for (const tick of (await tab.page.$$("#gpus input")).slice(0, count)) await tick.click();
  await tab.page.click("#compare");
  await tab.page.waitForSelector("#comparison .chart");
}

function inEachTheme(tab, pages, theme) {
  it("the catalogue and its comparison have no fault of accessibility", async () => {
    for (const screen of ["desktop", "phone"]) {
      await tab.open(indexOf(pages, "recorded"), screen);
      await tab.screenshot(`${theme}-${screen}`);
      await tab.assertAccessible();
      await compare(tab, 2);
      await tab.screenshot(`${theme}-${screen}-comparison`);
      await tab.page.click("[data-name=bandwidth] summary");
      await tab.page.waitForSelector(".bars");
      await tab.assertAccessible();
    }
  });
}

function once(tab, pages) {
  const names = () => tab.texts("#gpus .report");
  const sortBy = key => tab.page.click(`[data-key='${key}'] button`);
  const back = async () => {
    await tab.page.evaluate(() => new Promise(resolve => {
      addEventListener("popstate", () => resolve(), {once: true});
      history.back();
    }));
    await tab.settle();
  };

  it("the catalogue and its comparison fit every screen", async () => {
    for (const [site, count] of [["recorded", 2], ["sample", 5]]) {
      const fitsEveryScreen = async () => {
        for (const screen of Object.keys(screens)) {
          await tab.resize(screen);
          await tab.assertFits();
        }
      };
      await tab.open(indexOf(pages, site));
      await fitsEveryScreen();
      if (tab.name === "chromium") await tab.print();
      await compare(tab, count);
      await tab.unfold();
      await fitsEveryScreen();
    }
  });

  it("it sorts by size, with gaps last", async () => {
    await tab.open(indexOf(pages, "sample"));
    for (const order of [["Small", "Middle", "Large"], ["Large", "Middle", "Small"]]) {
      await sortBy("l2.capacity");
      assert.deepEqual((await names()).slice(0, 4).map(name => name.split(" ")[0]).filter((name, i, all) => name !== all[i - 1]), order);
    }
  });

  it("it ranks latency by time, or by cycles if asked", async () => {
    await tab.open(indexOf(pages, "sample"), "phone", "?filter=l+8.0");
    const ranked = async () => (await names()).filter(name => ["Small", "Large"].includes(name));
    await tab.page.select("#sort", "l2.latency ascending");
    assert.deepEqual(await ranked(), ["Large", "Small"]);
    assert.deepEqual(await tab.texts("[data-gpu=large] :is([data-label='L2 latency'], [data-label^='SM clock'])"), ["3000", "100"]);
    await tab.page.click("#unit [value=cycles]");
    assert.deepEqual(await ranked(), ["Small", "Large"]);
    assert.deepEqual(await tab.texts("[data-gpu=large] [data-label='L2 latency']"), ["300"]);
  });

  it("it lists two cards of one name apart", async () => {
    await tab.open(indexOf(pages, "sample"), "desktop", "?filter=middle");
    assert.deepEqual(await names(), ["Middle (4 SMs, 8 GiB)", "Middle (4 SMs, 16 GiB)"]);
  });

  it("a link or Back restores the view", async () => {
    await tab.open(indexOf(pages, "hundred"));
    await tab.type("#filter", "model 07");
    await sortBy("l1.capacity");
    await sortBy("l1.capacity");
    const shown = await names();
    assert.deepEqual([shown.length, shown[0], await tab.text("#count")], [11, "Model 079", "11 of 100 GPUs"]);
    const link = await tab.page.evaluate(() => location.search);
    await back();
    assert.equal((await names())[0], "Model 007");
    await back();
    await back();
    assert.equal((await names()).length, 100);
    await tab.open(tab.file, "desktop", link);
    assert.deepEqual(await names(), shown);
  });

  it("with 100 GPUs the headings stay in view, and the index loads nothing else", async () => {
    await tab.open(indexOf(pages, "hundred"));
    await tab.page.$eval("[data-gpu=model-060]", row => row.scrollIntoView());
    await tab.screenshot("scrolled");
    assert.equal(await tab.page.$eval("#gpus thead", head => Math.round(head.getBoundingClientRect().top)), 0);
    assert.equal((await tab.page.$$("[src]")).length, 0);
  });

  it("chosen GPUs stand side by side, with their curves in one plot", async () => {
    await tab.open(indexOf(pages, "sample"), "desktop", "?gpu=small&gpu=large&gpu=unknown&view=compare");
    await tab.page.waitForSelector("#comparison .chart");
    const rows = (await tab.texts(".side-by-side tr")).map(row => row.replace(/\s+/g, " "));
    for (const row of ["Figure Small Large", "L1 24 KiB 96 KiB 4.00×", "L2 latency 133 ns 100 ns 0.75×", "Constant L1 2 KiB 2 KiB about the same"])
      assert.ok(rows.includes(row), `${row} is not among ${rows}`);
    await tab.page.$eval("[data-curve='l1.footprint'] .chart", chart => chart.focus());
    assert.equal(await tab.text("#reading"), "Small\n1 KiB: 22 ns");
    await tab.page.keyboard.press("ArrowDown");
    assert.equal(await tab.text("#reading"), "Large\n1 KiB: 11 ns");
  });

  it("every link of the catalogue leads somewhere, and a report leads back", async () => {
    await tab.open(indexOf(pages, "recorded"));
    const links = await tab.page.$$eval("a", all => all.map(link => link.href));
    for (const ending of ["gpus.csv", "gpus.json", "/run.json", "#add"]) assert.ok(links.some(link => link.endsWith(ending)), ending);
    for (const link of links) assert.ok(fs.existsSync(fileURLToPath(link)), link);
    for (const link of [".report", "nav a"]) await Promise.all([tab.page.waitForNavigation(), tab.page.click(link)]);
    assert.equal(await tab.text("h1"), "GPU caches, measured");
  });

  it("hostile names stay text in the catalogue, and their links work", async () => {
    await tab.open(indexOf(pages, "sample"));
    await compare(tab, 2);
    await tab.unfold();
    assert.match(await tab.text(".side-by-side thead"), /<script>window.pwned=1<\/script>/);
    assert.equal(await tab.page.evaluate(() => document.querySelectorAll("img, main script").length + (window.pwned ?? 0)), 0);
    await tab.open(await tab.page.$eval(".side-by-side a", link => link.href).then(fileURLToPath));
    assert.match(await tab.text("h1"), /<script>window.pwned=1<\/script>/);
  });
}

module.exports = {inEachTheme, once};
