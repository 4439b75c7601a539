// Draws a program's graph from the top down.
import { element } from "./dom.js";

const HEIGHT = 46, ROW = 80, GAP = 14, MARGIN = 6, BYPASS = 4;
const svg = (tag, attributes, children) => element(tag, attributes, children, "http://www.w3.org/2000/svg");
const short = (text) => (text.length > 22 ? `${text.slice(0, 21)}…` : text);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

// An edge that skips rows gets a narrow box of its own in each, so that it runs beside their nodes.
function route(nodes) {
  const boxes = nodes.map((node) => ({
    row: node.row,
    width: Math.max(44, 20 + 9 * Math.max(short(node.title).length, short(node.value).length)),
    next: [],
  }));
  const edges = nodes.flatMap((node, target) =>
    node.sources.map((source, place) => {
      const path = [boxes[source]];
      for (let row = nodes[source].row + 1; row < node.row; row++) {
        boxes.push({ row, width: BYPASS, next: [] });
        path.push(boxes.at(-1));
      }
      const port = (place + 1) / (node.sources.length + 1);
      path.push(boxes[target]);
      path.slice(1).forEach((box, i) => path[i].next.push({ box, port: box === boxes[target] ? port : 0.5 }));
      return { path, port, names: nodes[source].names };
    }),
  );
  return { boxes, edges };
}

// From the bottom up, each row is ordered by where its edges end, which keeps operands in order.
function place(boxes) {
  const rows = [];
  for (const box of boxes) (rows[box.row] ??= []).push(box);
  const widthOf = (row) => row.reduce((sum, box) => sum + box.width + GAP, -GAP);
  const width = Math.max(...rows.map(widthOf)) + 2 * MARGIN;
  for (const row of rows.reverse()) {
    const pull = ({ next }) => (next.length ? mean(next.map(({ box, port }) => box.x + box.width * port)) : width);
    row.sort((a, b) => pull(a) - pull(b));
    let x = (width - widthOf(row)) / 2;
    for (const box of row) {
      Object.assign(box, { x, y: MARGIN + box.row * ROW });
      x += box.width + GAP;
    }
  }
  return { width, height: (rows.length - 1) * ROW + HEIGHT + 2 * MARGIN };
}

function curve({ path, port }) {
  let [x, y] = [path[0].x + path[0].width / 2, path[0].y + HEIGHT];
  let d = `M${x},${y}`;
  for (const box of path.slice(1)) {
    const isLast = box === path.at(-1), toX = box.x + box.width * (isLast ? port : 0.5), middle = (y + box.y) / 2;
    d += `C${x},${middle} ${toX},${middle} ${toX},${box.y}` + (isLast ? "" : `v${HEIGHT}`);
    [x, y] = [toX, box.y + HEIGHT];
  }
  return d;
}

export function drawGraph(nodes) {
  const { boxes, edges } = route(nodes);
  const { width, height } = place(boxes);
  const shapes = nodes.map((node, index) => {
    const { x, y, width } = boxes[index], centre = x + width / 2;
    const operands = node.sources.map((source) => nodes[source].value).join(", ");
    const label = `${node.title}${operands && ` (${operands})`}${node.title && " = "}${node.value}`;
    const attributes = {
      class: `node ${node.kind}${node.answer ? " answer" : ""}`,
      "data-names": node.names.join(" "),
      "data-uses": node.sources.flatMap((source) => nodes[source].names).join(" "),
      role: "img",
      ...(node.kind === "step" && { tabindex: 0 }),
    };
    return svg("g", attributes, [
      svg("title", {}, [label]),
      svg("rect", { x, y, width, height: HEIGHT, rx: node.kind === "step" ? 6 : 16 }),
      svg("text", { x: centre, y: y + 17, class: "title" }, [short(node.title)]),
      svg("text", { x: centre, y: y + (node.title ? 36 : 28) }, [short(node.value)]),
    ]);
  });
  const lines = edges.map((edge) => svg("path", { d: curve(edge), "data-names": edge.names.join(" ") }));
  const drawing = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "group" }, [...lines, ...shapes]);
  drawing.style.minWidth = `${0.65 * width}px`; // it shrinks to fit, but scrolls before it gets too small to read
  return drawing;
}
