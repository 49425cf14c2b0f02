// Where a thing can be dropped: a column, a folder or another row, each known by its first words.

const areaOf = (element) => element.offsetWidth * element.offsetHeight;

function regionNamedBy(label, source) {
  const isOneOfMany = (node) => node.matches("li, tr, [draggable=true]") || (getComputedStyle(node).display !== "inline" &&
    node.nextElementSibling?.localName === node.localName && node.nextElementSibling.className === node.className);
  const words = label.textContent.trim();
  let region = label;
  for (let outer; (outer = parentOf(region)) && !holds(outer, source); region = outer) {
    if ((isOneOfMany(region) && region.localName !== "td") || !outer.textContent.trim().startsWith(words)) break;
  }
  return region;
}

// By name. Of namesakes only one that is far the largest counts, as a column beside a filter does.
function placesFor(source) {
  const found = [];
  for (const element of source.getRootNode().querySelectorAll("*")) {
    if (!element.offsetWidth || holds(element, source) || holds(source, element)) continue;
    const [label, text] = [declaredName(element), tidy(ownText(element))];
    if (label) found.push([label, element]);
    if (text) found.push([text, regionNamedBy(element, source)]);
  }
  const places = new Map();
  for (const [name, named] of Map.groupBy(found, ([name]) => name)) {
    const [first, ...others] = named.map(([, region]) => region).sort((a, b) => areaOf(b) - areaOf(a));
    if (others.every((other) => holds(first, other) || areaOf(other) * 4 < areaOf(first))) places.set(name, first);
  }
  return places;
}

// In a column, often only its list takes a drop.
function placeNamed(source, name) {
  const place = placesFor(source).get(name);
  const takesDrops = (part) => part.offsetHeight > 8 && (part.matches("ul, ol, [role=list]") || listensFor(part, /^drop$/));
  return place && (place.matches("li") ? place : [...place.querySelectorAll("*")].find(takesDrops) ?? place);
}
