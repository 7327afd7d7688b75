// This person's lists, worked out from their answers as the server does.
import * as answers from "./answers.js";

export const asked = JSON.parse(document.getElementById("variables").textContent);
export const orderKey = (category) => `order:${category}`;
export const suggestionKeys = () => answers.keys().filter((key) => key.startsWith("new:")).sort();

// The address follows, because a reload goes to what it names.
export function stayAt(id) {
  answers.markPlace(id);
  if (location.hash !== `#${id}`) history.replaceState(null, "", `#${id}`);
}

export function suggestions() {
  const kept = suggestionKeys().filter((key) => answers.get(key).status === "answered");
  return kept.map((key) => ({ key, ...answers.get(key).value }));
}

// A list that the room agreed holds even for someone who voted for another.
const placeOf = ({ status, value }, fixed) => (["blank", "answered"].includes(status) && fixed) || value;

// Whatever was placed since the order was last saved goes to the bottom.
export function listOf(category) {
  const placed = [
    ...asked.filter(({ key, fixed }) => placeOf(answers.get(key), fixed) === category),
    ...suggestions().filter((suggestion) => suggestion.category === category),
  ];
  const order = answers.get(orderKey(category)).value ?? [];
  const position = ({ key }) => (order.includes(key) ? order.indexOf(key) : order.length);
  return {
    variables: placed.sort((a, b) => position(a) - position(b)),
    confirmed: placed.every(({ key }) => order.includes(key)),
  };
}
