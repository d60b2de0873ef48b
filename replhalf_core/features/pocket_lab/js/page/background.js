/** @import { Jobs } from "../lab_worker.entry.js" */

/** Runs jobs off the main thread. A new job, or `stop`, abandons the one in hand: it never answers. */
export class Background {
  /** @param {string} source the worker's script */
  constructor(source) {
    this.address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    /** @type {Worker | undefined} */
    this.worker = undefined;
    this.isBusy = false;
  }

  /**
   * @template {keyof Jobs} Name
   * @param {Name} name
   * @param {Parameters<Jobs[Name]>[0]} job
   * @param {(share: number) => void} [progress]
   * @returns {Promise<ReturnType<Jobs[Name]>>}
   */
  run(name, job, progress) {
    this.stop();
    this.isBusy = true;
    const worker = (this.worker ??= new Worker(this.address));
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        if ("share" in data) return progress?.(data.share);
        this.isBusy = false;
        resolve(data.result);
      };
      worker.onerror = (event) => reject(new Error(event.message));
      worker.postMessage({ name, job });
    });
  }

  stop() {
    if (!this.isBusy || !this.worker) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
