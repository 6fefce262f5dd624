// A sound for the visitor's turn, if they have switched it on.

import { t } from "../i18n.js";
import { checkbox, field } from "../parts.js";
import { stored } from "../stored.js";

const KEY = "turn sound";
const [PITCH, SECONDS] = [660, 0.35];

/** @type {AudioContext | undefined} */
let audio;
let isOn = stored(KEY) === "on";

export function soundSwitch() {
  const set = (/** @type {boolean} */ wanted) => {
    isOn = wanted;
    chime();
    stored(KEY, isOn ? "on" : "off");
    return true;
  };
  return field(t("Sound when it is my turn"), checkbox(KEY, isOn, set));
}

export function chime() {
  // Before the first click a browser would hold the sound back, and play it much later.
  if (!(isOn && navigator.userActivation.hasBeenActive)) return;
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: PITCH });
  const volume = new GainNode(audio);
  const now = audio.currentTime;
  volume.gain.setValueAtTime(0.25, now).exponentialRampToValueAtTime(0.001, now + SECONDS);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + SECONDS);
}
