// The page's script. All mathematics is in Python; this only carries text to it and shows replies.
import { setUpExercise } from "./exercise.js";
import { setUpFigure } from "./figure.js";
import { setUpProgress } from "./progress.js";
import { typesetPage } from "./typeset.js";

document.querySelectorAll("[data-exercise]").forEach(setUpExercise);
document.querySelectorAll("[data-figure]").forEach(setUpFigure);
document.querySelectorAll(".lsq-progress").forEach(setUpProgress);
typesetPage();

// The theme gives these labels that differ from their text, which defeats voice control.
for (const control of document.querySelectorAll(".search-button-field, details.hide > summary")) {
  control.removeAttribute("aria-label");
}
for (const button of document.querySelectorAll(".theme-switch-button")) {
  button.append(Object.assign(document.createElement("span"), { className: "visually-hidden", textContent: button.ariaLabel }));
  button.removeAttribute("aria-label");
}
