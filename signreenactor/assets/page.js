// The source follows the result, so that the two can be compared sign by sign.
for (const kind of ["play", "pause", "seeked", "ratechange"]) {
  document.addEventListener(kind, ({ target: result }) => {
    const source = document.querySelector("#source video[src]");
    if (!source || !result.closest("#result")) return;
    source.muted = true;
    source.playbackRate = result.playbackRate;
    source.currentTime = result.currentTime;
    if (result.paused) source.pause();
    else source.play().catch(() => {}); // a browser cannot play every format that we read
  }, true);
}

window.playOrPause = () => {
  const result = document.querySelector("#result video");
  if (result.paused) result.play();
  else result.pause();
};
