// Following a room's mood, for the presenter and for the bare view.
import { call, roomPath } from "./api.js";
import { learnPalette } from "./palette.js";
import { useEvents } from "./requests.js";
import { useState } from "./ui.js";

// The server repeats a quiet room's mood well within this, so a longer silence is a dead line.
const SILENCE_MS = 40_000;

/** `ended` is true once the room is closed, also if that happened while the connection was down. */
export function useMood(id, listeners = {}) {
  const [mood, setMood] = useState(null);
  const [ended, setEnded] = useState(false);
  const connected = useEvents(ended ? null : `${roomPath(id)}/events`, {
    ...listeners,
    patience: SILENCE_MS,
    mood(now) {
      learnPalette(now);
      setMood(now);
    },
    closed: () => setEnded(true),
    refused: () => call(`${roomPath(id)}/mood`).catch((error) => setEnded(error.isFinal)),
  });
  return { mood, connected, ended };
}
