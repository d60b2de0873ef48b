// Does the page's long jobs, one at a time. The page stops a job by ending the worker.

import { countPair, sceneEnding } from "./maths/count.js";
import { averagesOf, sceneLab, trainLab } from "./maths/runs.js";

/** @typedef {typeof JOBS} Jobs */
const JOBS = { trainLab, sceneLab, averagesOf, sceneEnding, countPair };
const PROGRESS_MS = 100;

self.onmessage = (/** @type {MessageEvent<{name: keyof typeof JOBS, job: any}>} */ { data }) => {
  let reported = Date.now();
  const result = JOBS[data.name](data.job, (share) => {
    if (Date.now() - reported < PROGRESS_MS) return;
    reported = Date.now();
    self.postMessage({ share });
  });
  self.postMessage({ result });
};
