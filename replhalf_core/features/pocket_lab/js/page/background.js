// Long work, off the main thread.

/** @import { Jobs } from "../lab_worker.entry.js" */

/**
 * A call of one of the worker's functions, which keeps its result.
 * @template {keyof Jobs} Name
 */
export class Task {
  /**
   * @param {Name} name
   * @param {Parameters<Jobs[Name]>[0]} job
   */
  constructor(name, job) {
    this.name = name;
    this.job = job;
    /** How much of it is done. */
    this.share = 0;
    /** @type {ReturnType<Jobs[Name]> | undefined} */
    this.result = undefined;
  }
}

export class Background {
  /**
   * @param {string} source the worker's script
   * @param {(message: string) => void} failed
   */
  constructor(source, failed) {
    this.address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.failed = failed;
    /** @type {{worker?: Worker, task?: Task<any>}[]} */
    this.places = [{}, {}];
  }

  /**
   * Does these tasks in order, two at a time, and abandons any other that is under way.
   * @param {Task<any>[]} tasks
   * @param {() => void} [changed] told of each result, and of a slow task's progress
   */
  work(tasks, changed) {
    for (const place of this.places) {
      if (place.worker && place.task && !tasks.includes(place.task)) {
        place.worker.onmessage = null;
        place.worker.terminate();
        place.worker = place.task = undefined;
      }
      const isNew = !place.task;
      const task = (place.task ??= tasks.find(
        (each) => !each.result && !this.places.some((other) => other.task === each),
      ));
      if (!task) continue;
      const worker = (place.worker ??= new Worker(this.address));
      worker.onerror = ({ message }) => this.failed(message);
      worker.onmessage = ({ data }) => {
        Object.assign(task, data);
        if (task.result) {
          place.task = undefined;
          this.work(tasks, changed);
        }
        changed?.();
      };
      if (isNew) worker.postMessage({ name: task.name, job: task.job });
    }
  }

  stop() {
    this.work([]);
  }
}
