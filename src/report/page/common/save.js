// Saves a figure as it now stands.

/** 300 dots an inch at a width of 28 cm. */
const PNG_SCALE = 3;

function standaloneSvg(figure) {
  const { width, height } = figure;
  const svg = d3
    .select(figure.svg.node().cloneNode(true))
    .attr("width", width)
    .attr("height", height);
  for (const { box, canvas } of figure.rasters) {
    addShape(svg, "image", {
      ...box,
      "xlink:href": canvas.toDataURL(),
      preserveAspectRatio: "none",
      style: canvas.classList.contains("pixels") ? "image-rendering: pixelated" : null,
    }).lower();
  }
  addShape(svg, "rect", { width, height, fill: "white" }).lower();
  // XML has no way to write the control characters that a name may hold.
  return new XMLSerializer().serializeToString(svg.node()).replace(/[\0-\x08\v\f\x0e-\x1f]/g, "");
}

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
}

function saveSvg(figure, name) {
  download(new Blob([standaloneSvg(figure)], { type: "image/svg+xml" }), name);
}

async function savePng(figure, name) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standaloneSvg(figure))}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = PNG_SCALE * figure.width;
  canvas.height = PNG_SCALE * figure.height;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, name));
}
