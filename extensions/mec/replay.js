// Replays an edge on a canvas. The data is a replay of replay.go, and root is an empty element.
const { metres, servers, names, frames } = data;
const colours = { idle: "#8c959f", active: "#0072b2", minimized: "#cc79a7", "in the cloud": "#000000", migration: "#d55e00", server: "#009e73" };
const phases = [null, "idle", "active", "minimized"];
const framesPerSecond = 4;
const mostOutlines = 60;

function add(parent, tag, properties, style) {
  const element = parent.appendChild(Object.assign(document.createElement(tag), properties));
  Object.assign(element.style, style);
  return element;
}

function inGroups(numbers, size) {
  return Array.from({ length: numbers.length / size }, (_, i) => numbers.slice(i * size, (i + 1) * size));
}

function timeOfDay(seconds) {
  if (frames.at(-1).seconds < 600) return `${+seconds.toPrecision(4)} s`;
  return Math.floor(seconds / 3600) + new Date(seconds * 1000).toISOString().slice(13, 19);
}

const sites = inGroups(servers, 3);
const width = Math.max(...sites.map(([x, , radius]) => x + radius));
const height = Math.max(...sites.map(([, y, radius]) => y + radius));

const controls = add(root, "div", {}, { display: "flex", gap: "12px", alignItems: "center", margin: "8px 0" });
const button = add(controls, "button", { textContent: "Play" }, { width: "64px" });
const slider = add(controls, "input", { type: "range", max: frames.length - 1, value: 0, ariaLabel: "Time" }, { flex: 1, minWidth: 0 });
const clock = add(controls, "output", {}, { minWidth: "72px", textAlign: "right" });
const canvas = add(root, "canvas", { role: "img", ariaLabel: "Map of the servers and users" },
  { display: "block", margin: "auto", width: `min(100%, ${Math.max(280, 720 * width / height)}px)` });
const legend = add(root, "p", { className: "note" }, { textAlign: "center" });
for (const [name, colour] of Object.entries(colours)) {
  const entry = add(legend, "span", { textContent: name }, { display: "inline-block", margin: "0 8px" });
  entry.prepend(add(entry, "span", { textContent: { migration: "━ ", server: "■ " }[name] ?? "● " }, { color: colour }));
}

const backdrop = document.createElement("canvas");
let scale = 1; // CSS pixels in a unit of the map
const onScreen = ([x, y]) => [x * scale, (height - y) * scale];

function penOf(surface) {
  surface.width = Math.ceil(width * scale * devicePixelRatio);
  surface.height = Math.ceil(height * scale * devicePixelRatio);
  const pen = surface.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function disc(pen, place, radius, fillStyle, strokeStyle) {
  Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 1 });
  pen.beginPath();
  pen.arc(...onScreen(place), radius, 0, 2 * Math.PI);
  pen.stroke();
  pen.fill();
}

function line(pen, from, to, thickness, colour) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: thickness });
  pen.beginPath();
  pen.moveTo(...onScreen(from));
  pen.lineTo(...onScreen(to));
  pen.stroke();
}

function drawBackdrop() {
  scale = (canvas.clientWidth || 720) / width;
  const pen = penOf(backdrop);
  sites.forEach(site => disc(pen, site, site[2] * scale, "#eef4f1", "#eef4f1"));
  if (sites.length <= mostOutlines) sites.forEach(site => disc(pen, site, site[2] * scale, "transparent", "#b9c7c1"));
  const bar = 10 ** Math.floor(Math.log10(width * metres / 3));
  line(pen, [8 / scale, 8 / scale], [8 / scale + bar / metres, 8 / scale], 2, "#57606a");
  Object.assign(pen, { fillStyle: "#57606a", font: "12px sans-serif" });
  pen.fillText(bar < 1000 ? `${bar} m` : `${bar / 1000} km`, 8, height * scale - 14);
}

function drawFrame() {
  const frame = frames[slider.value], pen = penOf(canvas);
  clock.textContent = timeOfDay(frame.seconds);
  pen.drawImage(backdrop, 0, 0, width * scale, height * scale);
  sites.forEach((site, i) => {
    const side = (sites.length <= mostOutlines ? 8 : 3) + 2.5 * Math.sqrt(frame.containers[i]), [x, y] = onScreen(site);
    pen.fillStyle = frame.containers[i] > 0 ? colours.server : "#a9bab3";
    pen.fillRect(x - side / 2, y - side / 2, side, side);
  });
  inGroups(frame.migrations, 2).forEach(([from, to]) => line(pen, sites[from], sites[to], 1.5, colours.migration));
  for (const [phase, x, y, server] of inGroups(frame.users, 4).filter(([phase]) => phases[phase])) {
    const colour = colours[server < 0 && phases[phase] !== "idle" ? "in the cloud" : phases[phase]];
    if (server >= 0) line(pen, [x, y], sites[server], 0.6, colour);
    disc(pen, [x, y], 2.5, colour, "#ffffff");
  }
}

let playing = null;
function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => {
    slider.value++;
    drawFrame();
    if (slider.value === slider.max) play(false);
  }, 1000 / framesPerSecond) : null;
  button.textContent = on ? "Pause" : "Play";
}

button.onclick = () => {
  if (slider.value === slider.max) slider.value = 0;
  play(playing === null);
};
slider.oninput = drawFrame;
canvas.onmousemove = ({ offsetX, offsetY }) => {
  const near = sites.findIndex(site => Math.hypot(onScreen(site)[0] - offsetX, onScreen(site)[1] - offsetY) < 5);
  canvas.title = names[near] ?? "";
};
new ResizeObserver(() => {
  drawBackdrop();
  drawFrame();
}).observe(controls);
