// Replaces the page's clock. It moves a whole tick at a time: by itself while the page loads, and then when told to.
(() => {
  const TICK_MS = 50;
  // A page that counts frames, or caps their length, expects 60 a second.
  const FRAMES_PER_TICK = 3;
  const SETTLING_MS = 500;

  const realTimeout = setTimeout.bind(window);
  const RealDate = Date;
  const epoch = RealDate.now();
  const timers = new Map();
  const frameRequests = new Map();
  let frame = 0;
  let now = 0;
  let lastId = 0;
  let isHeld = false;

  performance.now = () => now;
  window.Date = new Proxy(RealDate, {
    construct: (_, values, kind) => Reflect.construct(RealDate, values.length ? values : [epoch + now], kind),
    get: (_, key) => (key === "now" ? () => epoch + Math.round(now) : RealDate[key]),
  });

  const schedule = (repeats) => (callback, delay, ...values) => {
    // Browsers keep this least delay too, and without it a timer that sets itself would never let time pass.
    const wait = Math.max(Number(delay) || 0, 4);
    timers.set(++lastId, { run: () => callback(...values), due: now + wait, every: repeats ? wait : null });
    return lastId;
  };
  window.setTimeout = schedule(false);
  window.setInterval = schedule(true);
  window.clearTimeout = window.clearInterval = (id) => void timers.delete(id);
  window.requestAnimationFrame = (callback) => (frameRequests.set(++lastId, callback), lastId);
  window.cancelAnimationFrame = (id) => void frameRequests.delete(id);

  // One callback's failure does not stop the others, and the promises that it settles run before the next.
  const call = async (callback) => {
    try {
      callback(now);
    } catch (error) {
      reportError(error);
    }
    await undefined;
  };

  const runTimersUntil = async (time) => {
    for (;;) {
      const [id, timer] = [...timers].reduce((best, next) => (next[1].due < best[1].due ? next : best), [0, { due: time + 1e-6 }]);
      if (!id) return;
      now = Math.min(timer.due, time);
      if (timer.every) timer.due += timer.every;
      else timers.delete(id);
      await call(timer.run);
    }
  };

  const tick = async () => {
    for (let step = 0; step < FRAMES_PER_TICK; step++) {
      const time = (++frame * TICK_MS) / FRAMES_PER_TICK;
      await runTimersUntil(time);
      now = time;
      for (const [id, callback] of [...frameRequests]) {
        if (frameRequests.delete(id)) await call(callback);
      }
    }
    return true;
  };

  const runFreely = async () => {
    if (isHeld) return;
    // The clock waits once there is a scene, so that the capture begins where the motion does.
    if (!window.__understudyViewer?.hasScene() || window.__understudyViewer.isBusy) await tick();
    realTimeout(runFreely, TICK_MS);
  };
  realTimeout(runFreely, 0);

  // Textures that are on their way get a moment to arrive, and a tick to be put on.
  const hold = async () => {
    isHeld = true;
    await new Promise((resolve) => realTimeout(resolve, SETTLING_MS));
    window.__understudyFigure.noteHeadings();
    return tick();
  };

  window.__understudyClock = { tick, hold };
})();
