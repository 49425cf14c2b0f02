// Rows that are one line to the eye, and several elements in the markup.

const isLevelWith = (box, other) => other.height > 0 && other.top < box.bottom - 4 && box.top < other.bottom - 4;

// In a grid with no element for a row, a cell of commands belongs with the cells on its line.
function cellsBeside(cell) {
  const grid = cell.parentElement;
  if (!grid || !getComputedStyle(grid).display.includes("grid") || cell.querySelector(FIELDS)) return [];
  const box = cell.getBoundingClientRect();
  const cells = [];
  for (let other = cell.previousElementSibling; other && isLevelWith(box, other.getBoundingClientRect()); other = other.previousElementSibling) {
    cells.unshift(other);
  }
  const isAlike = (other) => other.localName === cell.localName && Rows.kindOf(other) === Rows.kindOf(cell);
  return cells.some(isAlike) ? [] : cells;
}

// A command may be such a cell itself, if other lines of its grid have it too.
const endsALine = (command) =>
  cellsBeside(command).length > 0 &&
  [...command.parentElement.children].some((other) => other !== command && other.localName === command.localName && other.textContent === command.textContent);

// A data grid draws its pinned columns apart, so one row is two or three elements.
function pinnedPartsOf(row) {
  const index = attribute(row, "aria-rowindex");
  const grid = /^\d+$/.test(index) && row.closest("[role=grid], [role=treegrid]");
  const parts = grid ? [...grid.querySelectorAll(`[role=row][aria-rowindex="${index}"]`)] : [];
  const box = row.getBoundingClientRect();
  return parts.slice(0, Math.max(parts.indexOf(row), 0)).filter((part) => isLevelWith(box, part.getBoundingClientRect()));
}

function termOf(definition) {
  const parts = [];
  for (let other = definition.previousElementSibling; other?.matches("dt, dd"); other = other.previousElementSibling) {
    parts.unshift(other);
    if (other.localName === "dt") return parts;
  }
  return [];
}

// The elements before it that are of the same row to the eye, though not in the markup.
function earlierPartsOf(row, hasText) {
  if (row.localName === "dd") return termOf(row);
  if (row.matches("[role=row]")) return pinnedPartsOf(row);
  return hasText && !row.matches("button, a") ? [] : cellsBeside(row);
}
