// The page holds no state of the study: it shows the server's view, and sends what the operator does.
import { curveFigure, drawPreview, element, number } from "./drawing.js";

const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const SIDES = ["a", "b"];
const KEYS = {
  a: "[data-choice=a]", b: "[data-choice=b]", t: "[data-choice=tie]", f: "[data-choice=a_fell]",
  g: "[data-choice=both_fell]", h: "[data-choice=b_fell]", u: "#undo", 1: "#a .go", 2: "#b .go",
};

let view = null;
let busy = false;
let shown = ""; // the question that the previews and the optional inputs belong to
let playing = { since: 0, previews: [] };

async function call(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "X-Secret": location.hash.slice(1), "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The study is not running, so this page cannot stop the robot or take answers. Earlier ones are saved.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

const say = (text) => ($("#notice").textContent = text);

async function send(path, body) {
  if (busy) return;
  busy = true;
  enable();
  try {
    view = await call(path, body && { turn: view.turn, ...body });
    if (body || view.notice) say(view.notice); // polling must not wipe out what the stop button said
  } catch (error) {
    say(error.message);
    view = await call("view").catch(() => view);
  }
  busy = false;
  if (view) render();
}

function answer(choice) {
  const rated = SIDES.map((side) => [side, Number($(`#${side} .rating`).value)]).filter(([, rating]) => rating);
  const suggestion = JSON.parse($("#suggestion").value);
  send("answer", { answer: { choice, ratings: Object.fromEntries(rated), suggestion } });
}

// Never held back by `busy`.
const stop = () => call("stop", {}).then(() => say("Stopped."), (error) => say(`STOP FAILED: ${error.message}`));

function enable() {
  if (!view) return;
  const waiting = busy || Boolean(view.running);
  // An open list would swallow the keys that stop the robot.
  all("main button, main select").forEach((control) => (control.disabled = waiting));
  all("[data-choice]").forEach((button) => {
    const fell = (side) => [`${side}_fell`, "both_fell"].includes(button.dataset.choice);
    button.disabled ||= !view.sides.a || (view.live && SIDES.some((side) => !view.sides[side].outcome && !fell(side)));
  });
  $("#undo").disabled ||= !view.can_undo;
  $("#finish").disabled ||= !view.best;
}

function render() {
  const { phase, plan, noun } = view;
  const titles = { learning: `Which ${noun} is better?`, blind: `Blind test: which ${noun} is better?`, done: "Finished" };
  const counts = {
    learning: `Comparison ${view.comparisons + 1} of ${plan.comparisons}`,
    blind: `Blind comparison ${view.tested + 1} of ${plan.blind}`,
    done: `${view.comparisons} comparisons`,
  };
  $("#title").textContent = titles[phase];
  $("#count").textContent = counts[phase];
  $("#progress").max = plan.comparisons + plan.blind;
  $("#progress").value = phase === "done" ? $("#progress").max : view.comparisons + view.tested;
  $("#main").hidden = false;
  $("#stop").hidden = !view.live;
  $("#question").hidden = !view.sides.a;
  $("#finish").hidden = phase !== "learning";
  all("#result, #more, #close").forEach((part) => (part.hidden = phase !== "done"));
  all(".extra").forEach((part) => (part.hidden = phase !== "learning"));
  Object.entries(view.sides).forEach(([side, state]) => renderSide($(`#${side}`), state, view.running === side));
  if (phase === "done") renderResult();
  renderLearned();
  if (shown !== `${phase} ${view.turn}`) beginQuestion();
  enable();
  if (view.running) setTimeout(() => send("view"), 250);
}

function renderSide(card, { action, outcome }, running) {
  const rows = action ? view.parameters : [];
  $("dl", card).replaceChildren(
    ...rows.flatMap(({ name, unit }) => [element("dt", name), element("dd", `${number(action[name])} ${unit}`)]),
  );
  $(".trial", card).hidden = !view.live;
  $(".outcome", card).textContent = running ? "running…" : (outcome ?? "not run yet");
}

function renderResult() {
  const { won, tied, lost } = view.blind;
  const record = view.tested ? `Blind, against random ${view.noun}s, it won ${won}, tied ${tied} and lost ${lost}.` : "";
  $("#verdict").textContent = view.best ? record : `There is none: every ${view.noun} that was tried fell.`;
  $("#exported").textContent = view.out ? `Exported to ${view.out}` : "";
}

function renderLearned() {
  $("#learned").hidden = !view.best;
  $("#best").textContent = `The best ${view.noun} so far, and what has been learned`;
  const edges = (sign) => view.curves.flatMap(({ mean, std }) => mean.map((value, i) => value + sign * std[i]));
  const range = [Math.min(-0.5, ...edges(-1)), Math.max(0.5, ...edges(1))];
  $("#curves").replaceChildren(
    ...view.curves.map((curve, i) => curveFigure(curve, view.parameters[i], view.best[curve.name], range)),
  );
}

async function beginQuestion() {
  const question = (shown = `${view.phase} ${view.turn}`);
  all(".rating").forEach((select) => (select.value = ""));
  const hints = view.parameters.flatMap(({ name }) =>
    ["higher", "lower"].map((direction) => new Option(`${direction} ${name}`, JSON.stringify({ parameter: name, direction }))),
  );
  $("#suggestion").replaceChildren(new Option("no change", "null"), ...hints);
  playing = { since: 0, previews: [] };
  all("canvas").forEach((canvas) => (canvas.width += 0));
  all(".caption").forEach((caption) => (caption.textContent = ""));
  const cards = view.phase === "done" ? [$("#result")] : SIDES.map((side) => $(`#${side}`));
  const previews = await Promise.all(cards.map((_, i) => call(`preview/${SIDES[i]}`).catch((error) => void say(error.message))));
  if (question !== shown) return;
  cards.forEach((card, i) => {
    $("canvas", card).hidden = !previews[i];
    $(".caption", card).textContent = previews[i]?.caption ?? "";
  });
  const pairs = cards.map((card, i) => [$("canvas", card), previews[i]]);
  playing = { since: performance.now(), previews: pairs.filter(([, preview]) => preview) };
}

function animate() {
  const seconds = (performance.now() - playing.since) / 1000;
  playing.previews.forEach(([canvas, preview]) => drawPreview(canvas, preview, seconds));
  requestAnimationFrame(animate);
}

SIDES.forEach((side, i) => {
  const card = $("#side").content.firstElementChild.cloneNode(true);
  card.id = side;
  $("h2", card).textContent = side.toUpperCase();
  $(".go", card).append(`Go: run ${side.toUpperCase()} on the robot `, element("kbd", i + 1));
  $(".go", card).onclick = () => send("go", { side });
  $("#sides").append(card);
});
all("[data-choice]").forEach((button) => (button.onclick = () => answer(button.dataset.choice)));
$("#stop").onclick = stop;
$("#undo").onclick = () => send("undo", {});
$("#finish").onclick = () => send("plan", { comparisons: view.comparisons });
$("#more").onclick = () => send("plan", { comparisons: view.comparisons + 10 });
$("#close").onclick = () =>
  call("close", {}).then(() => {
    all("button").forEach((button) => (button.disabled = true));
    say("The study is closed; so can this tab be.");
  }, (error) => say(error.message));

// On a robot, Space must stop it and never press whichever button has the focus.
const stops = (event) => view?.live && [" ", "Escape"].includes(event.key);
document.addEventListener("keyup", (event) => stops(event) && event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (stops(event)) {
    event.preventDefault();
    if (!event.repeat) stop();
    return;
  }
  // In a list, keys choose an entry: a rating of 2 must not press Go.
  if (event.target.closest("select")) return;
  const button = event.key.toLowerCase() in KEYS && $(KEYS[event.key.toLowerCase()]);
  if (button && button.offsetParent && !(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    button.click();
  }
});
document.addEventListener("change", (event) => event.target.blur());
// After a restart on the same port, only the secret in the address changes, which does not reload a page.
window.addEventListener("hashchange", () => location.reload());

send("view");
animate();
