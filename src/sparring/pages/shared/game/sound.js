// A few synthesised notes: [pitches in Hz, seconds for each].

import { storage } from "../storage.js";

const TUNES = {
  beat: [[440], 0.08],
  catch: [[494, 415, 330, 247, 165], 0.11],
  win: [[523, 659, 784, 1047, 1319], 0.11],
};

export class Sound {
  tunes = {}; // the game's own

  constructor(button) {
    this.button = button;
    button.ariaPressed = storage.getItem("sound") ?? "true";
    button.onclick = () => storage.setItem("sound", (button.ariaPressed = String(!this.isOn)));
  }

  get isOn() {
    return this.button.ariaPressed === "true";
  }

  /** Browsers allow sound only once the player has pressed something. */
  wake() {
    this.audio ??= new AudioContext();
  }

  play(name) {
    const tune = this.tunes[name] ?? TUNES[name];
    if (!tune || !this.audio || !this.isOn) return;
    const [pitches, seconds] = tune;
    pitches.forEach((frequency, index) => {
      const start = this.audio.currentTime + index * seconds;
      const [note, volume] = [new OscillatorNode(this.audio, { type: "triangle", frequency }), new GainNode(this.audio)];
      volume.gain.setValueAtTime(0.07, start);
      volume.gain.exponentialRampToValueAtTime(0.002, start + seconds * 1.5);
      note.connect(volume).connect(this.audio.destination);
      note.start(start);
      note.stop(start + seconds * 1.5);
    });
  }
}
