// The camera and the model, from consent until they are stopped.

const WORKER = new URL("../face/worker.js", import.meta.url);
const VIDEO = { facingMode: "user", width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 15 } };
const PERIOD_MS = 200;
const REST_PER_WORK = 2; // so that a slow machine gives the model at most a third of one core
const REFUSALS = { NotAllowedError: "denied", SecurityError: "denied", NotFoundError: "noCamera" };

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const release = (stream) => stream?.getTracks().forEach((track) => track.stop());

/** Tells its listener `opened()`, then `saw({ face or gap }, time)` for each frame, or `failed(why)`. */
export class Camera {
  #video;
  #listener;
  #worker;
  #stream;
  #isStopped = false;
  #onReply;

  constructor(video, listener) {
    this.#video = video;
    this.#listener = listener;
  }

  start() {
    this.#run().catch(() => this.#fail("broken"));
  }

  stop() {
    this.#isStopped = true;
    this.#worker?.terminate();
    release(this.#stream);
    this.#video.srcObject = null;
  }

  async #run() {
    if (!navigator.mediaDevices?.getUserMedia) return this.#fail("insecure");
    await this.#loadModel(); // first, so that nobody is asked for a camera that could not be used
    if (!this.#isStopped) await this.#open();
    while (!this.#isStopped) await this.#look();
  }

  #loadModel() {
    this.#worker = new Worker(WORKER);
    this.#worker.onerror = () => this.#fail("broken");
    this.#worker.onmessage = ({ data }) => (data.failure ? this.#fail(data.failure) : this.#onReply(data));
    return this.#reply();
  }

  async #open() {
    try {
      this.#stream = await navigator.mediaDevices.getUserMedia({ video: VIDEO });
    } catch (error) {
      return this.#fail(REFUSALS[error.name] ?? "busy");
    }
    if (this.#isStopped) return release(this.#stream); // while the browser was asking
    this.#stream.getVideoTracks()[0].addEventListener("ended", () => this.#fail("unplugged"));
    this.#video.srcObject = this.#stream;
    this.#listener.opened();
    await this.#video.play();
  }

  async #look() {
    // Waiting for a new frame makes a frozen camera or a hidden tab a gap, not a held expression.
    const due = sleep(PERIOD_MS);
    await new Promise((resolve) => this.#video.requestVideoFrameCallback(resolve));
    if (this.#isStopped) return;
    const time = performance.now();
    const image = await createImageBitmap(this.#video);
    this.#worker.postMessage(image, [image]);
    const sight = await this.#reply();
    if (!this.#isStopped) this.#listener.saw(sight, time);
    await Promise.all([due, sleep(REST_PER_WORK * (performance.now() - time))]);
  }

  #reply() {
    return new Promise((resolve) => (this.#onReply = resolve));
  }

  #fail(why) {
    if (!this.#isStopped) this.#listener.failed(why);
  }
}
