// The animated side views, and the curves of what has been learned.

const VIEW_HEIGHT = 1.6; // m
const PAUSE = 0.6; // s at the end of each showing

export const number = (value) => String(Number(value.toPrecision(Number.isInteger(value) ? 15 : 5)));

export function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

// Draws the preview as it is `seconds` after it began, over and over.
export function drawPreview(canvas, preview, seconds) {
  const density = window.devicePixelRatio;
  const width = (canvas.width = canvas.clientWidth * density);
  const height = (canvas.height = canvas.clientHeight * density);
  const { frames, period, limbs } = preview;
  const points = frames[Math.min(Math.floor((seconds % (frames.length * period + PAUSE)) / period), frames.length - 1)];
  const scale = height / VIEW_HEIGHT;
  const pen = canvas.getContext("2d");
  pen.setTransform(scale, 0, 0, -scale, width / 2 - scale * points[0][0], height - 0.12 * scale);
  pen.lineCap = pen.lineJoin = "round";
  const stroke = (chain, thickness) => {
    pen.lineWidth = thickness;
    pen.beginPath();
    chain.forEach((point) => pen.lineTo(...point));
    pen.stroke();
  };
  const reach = width / scale;
  const first = Math.floor((points[0][0] - reach) * 4) / 4;
  pen.strokeStyle = "#98a2ac";
  stroke([[first, -0.025], [first + 3 * reach, -0.025]], 0.01);
  for (let x = first; x < first + 3 * reach; x += 0.25) stroke([[x, -0.025], [x - 0.05, -0.09]], 0.008);
  pen.strokeStyle = getComputedStyle(canvas).color;
  limbs.forEach((limb, index) => {
    pen.globalAlpha = index ? 1 : 0.4;
    stroke(limb.map((point) => points[point]), 0.045);
  });
}

// One small chart. All share the vertical range `[low, high]`, so a flat curve means a parameter that matters little.
export function curveFigure(curve, parameter, best, [low, high]) {
  const x = (value) => 6 + (168 * (value - parameter.min)) / (parameter.max - parameter.min);
  const y = (value) => 6 + (68 * (high - value)) / (high - low);
  const line = (sign) => curve.values.map((value, i) => `${x(value)},${y(curve.mean[i] + sign * curve.std[i])}`);
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.textContent = text;
    return made;
  };
  const chart = shape("svg", { viewBox: "0 0 180 92", role: "img", "aria-label": `Preference over ${parameter.name}` });
  chart.append(
    shape("polygon", { class: "band", points: [...line(1), ...line(-1).reverse()].join(" ") }),
    shape("line", { class: "level", x1: 6, x2: 174, y1: y(0), y2: y(0) }),
    shape("polyline", { class: "mean", points: line(0).join(" ") }),
    shape("circle", { cx: x(best), cy: y(0), r: 4 }),
    shape("text", { x: 6, y: 89 }, number(parameter.min)),
    shape("text", { x: 174, y: 89, "text-anchor": "end" }, number(parameter.max)),
  );
  const caption = element("figcaption", parameter.name);
  caption.append(element("b", `${number(best)} ${parameter.unit}`));
  const figure = element("figure", "");
  figure.className = "card";
  figure.append(caption, chart);
  return figure;
}
