// Saves a plot as an SVG file that stands alone: on white, with its titles, any warning, and its legend.

const savedPlot = {width: 760, margin: 16, line: 18, lettersPerLine: 110};

function plotAsSvg(figure) {
  const {width, margin, line, lettersPerLine} = savedPlot;
  const textOf = selector => figure.querySelector(selector)?.textContent ?? "";
  const parts = [];
  let y = margin;
  const write = (text, attributes = {}) => {
    if (text) parts.push(svg("text", {x: margin, y: y += line, ...attributes}, text));
  };
  write(textOf(".plot-title > :first-child"), {"font-size": 16});
  write(figure.closest("[data-plot-subtitle]").dataset.plotSubtitle, {fill: "#666"});
  const warning = textOf(".warning").match(new RegExp(`\\S.{0,${lettersPerLine}}(?=\\s|$)|\\S+`, "g")) ?? [];
  warning.forEach(text => write(text, {fill: "#b00000"}));
  y += line / 2;
  write(textOf(".y-title"));

  const chart = figure.querySelector(".chart").cloneNode(true);
  chart.querySelectorAll(".w0, .w1, .picked").forEach(part => part.remove());
  const frame = figure.querySelector(".frame").style;
  const left = margin + parseFloat(frame.marginLeft);
  const across = width - left - parseFloat(frame.marginRight) - margin;
  parts.push(withContents(chart, {x: left, y: y + line / 2, width: across}, []));
  y += Number(chart.getAttribute("height")) + 1.6 * line;
  write(textOf(".x-title"), {x: left + across / 2, "text-anchor": "middle"});

  figure.querySelectorAll(".legend li").forEach((entry, index) => {
    const x = index % 2 === 0 ? margin : width / 2;
    if (index % 2 === 0) y += line;
    parts.push(withContents(entry.querySelector("svg").cloneNode(true), {x, y: y - 10, class: "legend"}, []),
               svg("text", {x: x + 34, y}, entry.textContent));
  });
  const height = Math.ceil(y + margin);
  return svg("svg", {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Arial, sans-serif", "font-size": 12},
             svg("style", {}, document.getElementById("drawing.css").textContent),
             document.querySelector(".definitions defs").cloneNode(true),
             svg("rect", {width, height, fill: "#fff"}), ...parts);
}

function offerToSave(figure, name) {
  const button = html("button", {}, "Plot as SVG");
  button.addEventListener("click", () => {
    const file = new Blob([new XMLSerializer().serializeToString(plotAsSvg(figure))], {type: "image/svg+xml"});
    html("a", {href: URL.createObjectURL(file), download: `${name}.svg`}).click();
  });
  figure.querySelector(".save").prepend(button);
}

document.querySelectorAll("figure[id^=plot-]").forEach(figure => offerToSave(figure, figure.id.slice("plot-".length)));
