// Shows the values of one point of a chart: the one nearest the pointer, or the one that the arrow keys have reached.

const pointerReach = 40;  // pixels
const reading = document.getElementById("reading");
const pickedRing = svg("circle", {r: 6, class: "picked"});
let picked = null;  // {chart, trace, index}

function tracesOf(chart) {
  return Array.from(chart.querySelectorAll("polyline")).filter(trace => trace.points.length > 0);
}

// In pixels from the chart's corner. A trace's own coordinates stretch with the page.
function spotsOf(chart, trace) {
  const stretch = chart.getBoundingClientRect().width / trace.ownerSVGElement.viewBox.baseVal.width;
  return Array.from(trace.points, point => ({x: point.x * stretch, y: point.y}));
}

function pick(point) {
  picked = point;
  if (!point) {
    reading.textContent = "";
    return pickedRing.remove();
  }
  const {chart, trace, index} = point;
  const spot = spotsOf(chart, trace)[index];
  const box = chart.getBoundingClientRect();
  chart.append(withContents(pickedRing, {cx: spot.x, cy: spot.y}, []));
  reading.textContent = `${trace.dataset.label}\n${trace.dataset.readings.split("\n")[index]}`.trim();
  reading.style.left = 0;
  const rightmost = document.documentElement.clientWidth - reading.offsetWidth - 4;
  reading.style.left = `${Math.max(4, Math.min(box.left + spot.x - reading.offsetWidth / 2, rightmost))}px`;
  reading.style.top = `${scrollY + box.top + spot.y - reading.offsetHeight - 14}px`;
}

function nearestPoint(chart, traces, distanceTo, reach = Infinity) {
  let nearest = null;
  for (const trace of traces) {
    spotsOf(chart, trace).forEach((spot, index) => {
      const distance = distanceTo(spot);
      if (distance < (nearest?.distance ?? reach)) nearest = {chart, trace, index, distance};
    });
  }
  return nearest;
}

function pickAtPointer(event) {
  const chart = event.target.closest("figure")?.querySelector(".chart");
  if (!chart) return pick(null);
  const box = chart.getBoundingClientRect();
  const distanceTo = spot => Math.hypot(box.left + spot.x - event.clientX, box.top + spot.y - event.clientY);
  pick(nearestPoint(chart, tracesOf(chart), distanceTo, pointerReach));
}

// One pair of arrows follows a series, and the other crosses to the next series at the same place.
function pointAfterKey(chart, key) {
  const traces = tracesOf(chart);
  const {trace, index} = picked?.chart === chart ? picked : {trace: traces[0], index: 0};
  const sideways = "sideways" in chart.dataset;
  const [across, down] = [["ArrowLeft", "ArrowRight"], ["ArrowUp", "ArrowDown"]];
  const [[back, on], [earlier, later]] = sideways ? [down, across] : [across, down];
  const last = trace.points.length - 1;
  const along = {[back]: Math.max(index - 1, 0), [on]: Math.min(index + 1, last), Home: 0, End: last};
  if (key in along) return {chart, trace, index: along[key]};
  if (key !== earlier && key !== later) return null;
  const other = traces.at((traces.indexOf(trace) + (key === later ? 1 : -1)) % traces.length);
  const axis = sideways ? "y" : "x";
  const here = spotsOf(chart, trace)[index][axis];
  return nearestPoint(chart, [other], spot => Math.abs(spot[axis] - here));
}

function readByKeyboard(chart) {
  if (tracesOf(chart).length === 0) return;
  withContents(chart, {tabindex: 0, role: "application", "aria-roledescription": "chart, read with the arrow keys"}, []);
  chart.addEventListener("keydown", event => {
    if (event.key === "Escape") return pick(null);
    const point = event.altKey ? null : pointAfterKey(chart, event.key);
    if (!point) return;
    event.preventDefault();
    pick(point);
  });
}

// On the document, because Chromium makes a tab stop of any SVG element that listens for focus.
document.addEventListener("focusin", ({target}) => {
  if (target.matches(".chart") && picked?.chart !== target) pick(pointAfterKey(target, "Home"));
});
document.addEventListener("focusout", ({target}) => picked?.chart === target && pick(null));
document.body.addEventListener("pointermove", pickAtPointer);
document.body.addEventListener("pointerdown", pickAtPointer);
document.querySelectorAll(".chart").forEach(readByKeyboard);
