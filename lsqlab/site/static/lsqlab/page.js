// The page's script. All mathematics is in Python; this only carries text to it and shows replies.
import { setUpExercise } from "./exercise.js";
import { setUpFigure } from "./figure.js";
import { setUpProgress } from "./progress.js";
import { typesetPage } from "./typeset.js";

document.querySelectorAll("[data-exercise]").forEach(setUpExercise);
document.querySelectorAll("[data-figure]").forEach(setUpFigure);
document.querySelectorAll(".lsq-progress").forEach(setUpProgress);
typesetPage();
