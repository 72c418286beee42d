// An interactive figure: Python redraws it for the sliders' values. Until then it is the still.
import { numpyPython } from "./python.js";

export function setUpFigure(root) {
  const sliders = [...root.querySelectorAll("input")];
  const reading = root.querySelector(".lsq-reading");
  let waiting = false;

  // The values are read when Python is free, so a quick drag skips frames and never falls behind.
  function request() {
    waiting = false;
    const values = Object.fromEntries(sliders.map((slider) => [slider.name, slider.valueAsNumber]));
    return { call: "draw", name: root.dataset.figure, values };
  }

  async function redraw({ target }) {
    target.nextElementSibling.textContent = target.value;
    if (waiting) return;
    waiting = true;
    if (!numpyPython.running) reading.textContent = "Loading Python to redraw the figure…";
    try {
      const reply = await numpyPython.ask(request);
      root.querySelector(".lsq-picture").innerHTML = reply.picture;
      reading.textContent = reply.reading;
    } catch (error) {
      waiting = false;
      reading.textContent = error.message;
    }
  }

  root.addEventListener("input", redraw);
  root.querySelector(".lsq-sliders").hidden = false;
}
