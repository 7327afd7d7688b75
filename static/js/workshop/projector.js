// Nobody can scroll a projector, so whatever it shows has to fit.
const TURN_MS = 8000;
const SMALLEST_PERCENT = 60;
const overflows = (part) => part.scrollHeight > part.clientHeight + 1;

function shrink(element, isTooLarge) {
  for (let percent = 96; percent >= SMALLEST_PERCENT && isTooLarge(); percent -= 4) {
    element.style.fontSize = `${percent}%`;
  }
}

// A long statement gives way first, so that the figures and the verdict stay large.
function fit() {
  const room = document.getElementById("room");
  const subject = room.querySelector(".subject");
  room.style.fontSize = "";
  if (subject) {
    subject.style.fontSize = "";
    shrink(subject, () => overflows(subject));
  }
  shrink(room, () => [room, ...room.querySelectorAll(".stage, .slide")].some(overflows));
}

fit();
addEventListener("resize", fit);
document.body.addEventListener("room-moved", fit);

// Definitions and comments that do not fit turn like pages.
setInterval(() => {
  const words = document.querySelector(".words");
  if (!words) return;
  const atEnd = words.scrollTop + words.clientHeight >= words.scrollHeight - 1;
  words.scrollTo({ top: atEnd ? 0 : words.scrollTop + words.clientHeight * 0.8, behavior: "smooth" });
}, TURN_MS);
