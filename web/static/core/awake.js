// Keeps the screen on. Browsers allow that only over HTTPS or on localhost, and end it when the page is hidden.

let lock = null;

export const staysAwake = () => lock !== null && !lock.released;

async function ask() {
  if (document.hidden || staysAwake()) return;
  lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
}

export function keepAwake() {
  document.addEventListener("visibilitychange", ask);
  addEventListener("click", ask); // Safari grants it only after a tap.
  ask();
}
