// One soft tick for a batch that evicted. No audio exists until the reader switches it on.

const QUIET_MS = 250;
const TICK_S = 0.09;

/**
 * @param {HTMLElement} toggle
 * @returns {() => void} Plays a tick, if sound is on and the last one is long enough ago.
 */
export function ticker(toggle) {
  /** @type {AudioContext | undefined} */
  let audio;
  let lastMs = -Infinity;

  toggle.addEventListener("click", () => {
    audio?.close();
    audio = audio ? undefined : new AudioContext();
    toggle.ariaPressed = `${audio !== undefined}`;
  });

  return () => {
    if (!audio || performance.now() - lastMs < QUIET_MS) return;
    const now = audio.currentTime;
    const tone = new OscillatorNode(audio, { frequency: 880 });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, now).linearRampToValueAtTime(0.05, now + 0.004);
    envelope.gain.exponentialRampToValueAtTime(0.0001, now + TICK_S);
    tone.connect(envelope).connect(audio.destination);
    tone.start(now);
    tone.stop(now + TICK_S);
    lastMs = performance.now();
  };
}
