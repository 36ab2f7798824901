// What this browser remembers: a name, and the tokens of its seats.

const MAX_SEATS = 30;
const unsaved = new Map(); // where storage is blocked, things last until the page is closed

export function recall(key, fallback) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`gamenight.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`gamenight.${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

/** Each is `{code, token, name, game}`; the newest is first. */
export const seats = () => recall("seats", []);

export function keepSeat(seat) {
  const others = seats().filter(({ code, token }) => code !== seat.code && token !== seat.token);
  remember("seats", [seat, ...others].slice(0, MAX_SEATS));
}

export function forgetSeat(token) {
  remember(
    "seats",
    seats().filter((seat) => seat.token !== token),
  );
}
