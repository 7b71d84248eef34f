// Sets the figures and curves of the chosen GPUs side by side. Each GPU's come from the compare.js in its folder.

const loadedGpus = new Map();

function loadGpu(row) {
  if (!loadedGpus.has(row)) {
    loadedGpus.set(row, new Promise((resolve, reject) => {
      const script = html("script", {src: `${row.dataset.gpu}/compare.js`});
      script.addEventListener("load", () => {
        const sections = script.chapters.flatMap(chapter => chapter.sections);
        const byName = kind => new Map(sections.flatMap(section => section[kind]).map(item => [item.name, item]));
        const link = row.querySelector(".report");
        resolve({label: link.textContent, report: link.getAttribute("href"), clock: row.cells[3].textContent,
                 chapters: script.chapters, figures: byName("figures"), curves: byName("curves")});
      });
      script.addEventListener("error", () => {
        loadedGpus.delete(row);
        reject(new Error(`${script.getAttribute("src")} is missing. Build the site again, and copy its whole folder.`));
      });
      document.head.append(script);
    }));
  }
  return loadedGpus.get(row);
}

// One run may have parts that another lacks. Returns every GPU's version of each part, in the order first seen.
function gathered(parts) {
  const byName = new Map();
  for (const part of parts) byName.set(part.name, [...byName.get(part.name) ?? [], part]);
  return Array.from(byName.values());
}

// Only a difference that lies beyond both intervals is called one.
function ratioText(value, first) {
  if (value === first || !(value?.value > 0 && first?.value > 0)) return "";
  if (value.low <= first.high && first.low <= value.high) return "about the same";
  const ratio = value.value / first.value;
  return `${ratio >= 1 ? ratio.toFixed(2) : ratio.toPrecision(2)}×`;
}

function figureRow(heading, name, gpus, unit) {
  const values = gpus.map(gpu => gpu.figures.get(name)).map(figure => figure?.[unit] ?? figure?.stored);
  return html("tr", {}, html("th", {scope: "row"}, heading), ...values.map((value, index) =>
    html("td", {"data-label": gpus[index].label, title: value?.note ?? ""}, value?.text ?? "–",
         html("small", {}, ratioText(value, values[0])), value?.caution ? html("small", {}, value.caution) : "")));
}

function sideBySide(gpus, rows) {
  const headings = gpus.map(gpu => html("th", {}, swatch(gpu.style), html("a", {href: gpu.report}, gpu.label)));
  return html("table", {class: "numbers stacks side-by-side"},
              html("thead", {}, html("tr", {}, html("th", {}, "Figure"), ...headings)), html("tbody", {}, ...rows));
}

function mainFigures(gpus, unit) {
  const clocks = html("tr", {}, html("th", {scope: "row"}, "SM clock"),
                      ...gpus.map(gpu => html("td", {"data-label": gpu.label}, `${gpu.clock} MHz`)));
  return sideBySide(gpus, [clocks, ...Array.from(document.querySelectorAll("#headings [data-figure]"),
                                                 ({dataset}) => figureRow(dataset.title, dataset.key, gpus, unit))]);
}

function sectionFigures(figures, gpus, unit) {
  const rows = figures.flatMap(({name, meaning}, index) => [
    ...meaning && meaning !== figures[index - 1]?.meaning
      ? [html("tr", {class: "meaning"}, html("th", {colspan: gpus.length + 1}, meaning))] : [],
    figureRow(html("code", {}, name), name, gpus, unit)]);
  return rows.length > 0 ? sideBySide(gpus, rows) : "";
}

// A GPU whose curve of this name has other axes is left out.
function curvesNamed(name, gpus) {
  const all = gpus.filter(gpu => gpu.curves.has(name)).map(gpu => ({gpu, curve: gpu.curves.get(name)}));
  const kindOf = ({x, y}) => `${x.unit} ${y.unit} ${x.categories.length > 0}`;
  return all.filter(({curve}) => kindOf(curve) === kindOf(all[0].curve));
}

function overlayDrawing(curves, label, unit, width) {
  const {title, x, y, joined} = curves[0].curve;
  const inTime = axis => unit === "ns" && axis.unit === "cycles" && curves.every(({curve}) => curve.clock_mhz > 0);
  const shown = axis => inTime(axis) ? {...axis, unit: "ns"} : axis;
  const traces = curves.flatMap(({gpu, curve}) => curve.series.filter(series => series.label === label).map(series => {
    const scaled = (values, axis) => inTime(axis) ? values.map(cycles => cycles * 1000 / curve.clock_mhz) : values;
    return {gpu: gpu.label, style: gpu.style, categories: curve.x.categories, x: scaled(series.x, x), y: scaled(series.y, y)};
  }));
  return [...x.categories.length > 0 ? barChart(x, shown(y), traces) : lineChart(title, shown(x), shown(y), traces, joined, width),
          html("ul", {class: "legend"}, ...traces.map(trace => html("li", {}, swatch(trace.style), trace.gpu)))];
}

function overlay(name, gpus, unit, headingTag) {
  const curves = curvesNamed(name, gpus);
  const labels = Array.from(new Set(curves.flatMap(({curve}) => curve.series.map(series => series.label))));
  if (labels.length === 0) return "";
  const {title, caption, x} = curves[0].curve;
  const choice = html("select", {}, ...labels.map(label => html("option", {}, label)));
  const drawing = html("div");
  const figure = html("figure", {"data-curve": name},
    html("div", {class: "plot-title"}, html(headingTag, {}, title), html("code", {}, name)),
    ...curves.filter(({curve}) => curve.warning).map(({gpu, curve}) => html("p", {class: "warning"}, `${gpu.label}: ${curve.warning}`)),
    labels.length > 1 ? html("label", {}, "Series ", choice) : "", drawing,
    html("figcaption", {}, caption, html("span", {class: "save screen-only"})));
  let drawnWidth = 0;
  const draw = () => drawing.replaceChildren(...overlayDrawing(curves, labels[choice.selectedIndex], unit, drawnWidth));
  choice.addEventListener("change", draw);
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (figure.clientWidth === 0 || figure.clientWidth === drawnWidth) return;
    drawnWidth = figure.clientWidth;
    draw();
  })).observe(figure);
  if (x.categories.length === 0) offerToSave(figure, name);
  return figure;
}

function comparedSection(versions, gpus, unit, open) {
  const [{name, title}] = versions;
  const firstOfEach = kind => gathered(versions.flatMap(section => section[kind])).map(([first]) => first);
  const section = html("details", {class: "experiment", "data-name": name}, html("summary", {}, html("h3", {}, title)));
  // Filled when it is first opened: all the sections together hold thousands of cells.
  section.addEventListener("toggle", () => section.append(
    html("div", {class: "overlays"}, ...firstOfEach("curves").map(curve => overlay(curve.name, gpus, unit, "h4"))),
    sectionFigures(firstOfEach("figures"), gpus, unit)), {once: true});
  section.open = open.has(name);
  return section;
}

// What goes into `place`, whose open sections stay open. `unit` is "ns" or "cycles".
async function comparisonOf(rows, unit, place) {
  const gpus = (await Promise.all(rows.map(loadGpu))).map((gpu, index) => ({...gpu, style: traceStyles[index]}));
  const open = new Set(Array.from(place.querySelectorAll("details[open]"), section => section.dataset.name));
  return html("div", {"data-plot-subtitle": "The median of each run's repeats, measured by cacheprobe"},
    html("h2", {}, "Main figures"),
    html("p", {class: "notes"}, `Under a value is its ratio to that of the ${gpus[0].label}. "About the same" means that their intervals overlap.`),
    mainFigures(gpus, unit),
    html("h2", {}, "Main curves"),
    html("div", {class: "overlays"}, ...place.dataset.mainCurves.split(" ").map(name => overlay(name, gpus, unit, "h3"))),
    ...gathered(gpus.flatMap(gpu => gpu.chapters)).map(chapters => html("section", {}, html("h2", {}, chapters[0].title),
      ...gathered(chapters.flatMap(chapter => chapter.sections)).map(versions => comparedSection(versions, gpus, unit, open)))));
}
