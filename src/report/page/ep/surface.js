// Panels that show tissue in space. One renderer draws them all, from one view that can be turned.

const SURFACE_PIXELS = 640;
/** Marks are lifted towards the eye by this share of the radius, clear of the surface. */
const MARK_LIFT = 0.05;

/** A texture for round marks. White takes the colour of the mark. */
function discTexture(fill, stroke, lineWidth) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const pen = Object.assign(canvas.getContext("2d"), {
    fillStyle: fill,
    strokeStyle: stroke,
    lineWidth,
  });
  pen.arc(32, 32, 31 - lineWidth / 2, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  return new THREE.CanvasTexture(canvas);
}

function vectorAttribute(vectors) {
  return new THREE.Float32BufferAttribute(vectors.flat(), 3);
}

function setColours(geometry, colourOf) {
  const { color } = geometry.attributes;
  for (let i = 0; i < color.count; ++i) {
    const { r, g, b } = colourOf(i);
    color.setXYZ(i, r / 255, g / 255, b / 255);
  }
  color.needsUpdate = true;
}

function colourable(points) {
  return new THREE.BufferGeometry()
    .setAttribute("position", vectorAttribute(points))
    .setAttribute("color", vectorAttribute(points));
}

function spots(geometry, size, map, options = {}) {
  const material = new THREE.PointsMaterial({
    size,
    map,
    alphaTest: 0.5,
    sizeAttenuation: false,
    ...options,
  });
  return Object.assign(new THREE.Points(geometry, material), { frustumCulled: false });
}

class Surface {
  /** Throws if the browser has no WebGL. */
  constructor(tissue, pick) {
    Object.assign(this, { tissue, pick, panels: [], aspect: 1 });
    this.hint =
      (tissue.solid ? "The outside of the tissue is shown. " : "") +
      "Drag to turn it, and click a site for its trace.";
    this.margins = { left: 20, right: 20, top: 28, bottom: 4 };
    this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    this.renderer.setSize(SURFACE_PIXELS, SURFACE_PIXELS);
    this.triangles = new THREE.BufferAttribute(readArray(tissue.triangles), 1);
    const whole = colourable(tissue.points);
    whole.computeBoundingSphere();
    ({ center: this.centre, radius: this.radius } = whole.boundingSphere);
    const half = 1.04 * this.radius;
    this.camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, 4 * half);
    this.camera.position.z = 2 * half;
    this.turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(-1.05, 0, -0.55));
  }

  addPanel(figure, box, { title, scale, sites }) {
    const panel = this.sceneFor(sites);
    panel.canvas = figure.addRaster(box, SURFACE_PIXELS, SURFACE_PIXELS);
    const frame = addShape(figure.svg, "g", {
      class: "panel",
      transform: `translate(${box.x},${box.y})`,
    });
    panel.compass = addShape(frame, "g", { transform: `translate(12,${box.height - 22})` });
    addLabel(frame, title, box.width / 2, -10, {
      class: "title",
      "text-anchor": "middle",
      "font-weight": "bold",
    });
    this.addScaleBar(frame, box);
    this.addHandle(frame, box, panel.skin);
    this.panels.push(panel);
    const move = (marks, points) =>
      marks.geometry.setAttribute("position", vectorAttribute(points));
    return {
      show: (values, tips = []) => {
        setColours(panel.skin.geometry, (i) =>
          sites ? NO_DATA_COLOUR : scale.colourOf(values[i]),
        );
        if (sites) setColours(panel.dots.geometry, (i) => scale.colourOf(values[i]));
        TIPS.forEach(({ chirality }, k) => {
          move(
            panel.tips[k],
            tips.filter((tip) => tip.chirality === chirality).map((tip) => tip.at),
          );
        });
        this.drawSoon([panel]);
      },
      mark: (position) => {
        move(panel.mark, [position]);
        this.drawSoon([panel]);
      },
    };
  }

  /** The point of the tissue that is nearest to the eye. */
  nearSide() {
    const depth = (point) => -new THREE.Vector3(...point).applyQuaternion(this.turn).z;
    return this.tissue.points[indexOfLeast(this.tissue.points, depth)];
  }

  sceneFor(sites = []) {
    const material = new THREE.MeshPhongMaterial({
      vertexColors: THREE.VertexColors,
      side: THREE.DoubleSide,
      flatShading: true,
      specular: 0,
    });
    const skin = new THREE.Mesh(colourable(this.tissue.points), material);
    skin.geometry.setIndex(this.triangles);
    const dotSize = Math.min(16, (0.7 * SURFACE_PIXELS) / Math.sqrt(sites.length));
    const dots = spots(colourable(sites), dotSize, discTexture("white", GREY, 4), {
      vertexColors: THREE.VertexColors,
    });
    const tips = TIPS.map(({ dots: { paint } }) =>
      spots(colourable([]), 22, discTexture(paint.fill, paint.stroke, 10)),
    );
    const mark = spots(colourable([]), 30, discTexture("transparent", MARK.paint.stroke, 12));
    const pivots = [[skin], [dots], [...tips, mark]].map((objects, layer) => {
      for (const object of objects) object.position.sub(this.centre);
      return new THREE.Group().add(...objects).translateZ(layer * MARK_LIFT * this.radius);
    });
    const lamp = new THREE.DirectionalLight("white", 0.42);
    lamp.position.set(-0.3, 0.4, 1);
    const scene = new THREE.Scene().add(...pivots, lamp, new THREE.AmbientLight("white", 0.6));
    return { scene, pivots, skin, dots, tips, mark };
  }

  addScaleBar(frame, { width, height }) {
    const length = d3.tickStep(0, this.radius, 3);
    const left = width - (width * length) / (2 * this.camera.right);
    addShape(frame, "line", {
      x1: left,
      x2: width,
      y1: height - 2,
      y2: height - 2,
      stroke: INK,
      "stroke-width": 2,
    });
    addLabel(frame, `${number(length)} mm`, width, height - 8, {
      "text-anchor": "end",
      "font-size": 12,
    });
  }

  addHandle(frame, { width, height }, skin) {
    const handle = addShape(frame, "rect", { class: "turnable", width, height, "fill-opacity": 0 });
    handle.call(
      d3
        .drag()
        .clickDistance(3)
        .on("drag", () => {
          const tilt = new THREE.Euler((3 * d3.event.dy) / height, (3 * d3.event.dx) / width, 0);
          this.turn.premultiply(new THREE.Quaternion().setFromEuler(tilt));
          this.drawSoon(this.panels);
        }),
    );
    handle.on("click", () => {
      const [x, y] = d3.mouse(handle.node());
      const ray = new THREE.Raycaster();
      ray.setFromCamera({ x: (2 * x) / width - 1, y: 1 - (2 * y) / height }, this.camera);
      const [hit] = ray.intersectObject(skin);
      if (hit) this.pick(skin.worldToLocal(hit.point).toArray());
    });
  }

  /** Many changes before the next repaint cost one drawing. */
  drawSoon(panels) {
    for (const panel of panels) panel.stale = true;
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      for (const panel of this.panels.filter((each) => each.stale)) this.draw(panel);
    });
  }

  draw(panel) {
    panel.stale = false;
    for (const pivot of panel.pivots) pivot.quaternion.copy(this.turn);
    this.renderer.render(panel.scene, this.camera);
    const pen = panel.canvas.getContext("2d");
    pen.clearRect(0, 0, SURFACE_PIXELS, SURFACE_PIXELS);
    pen.drawImage(this.renderer.domElement, 0, 0);
    panel.compass.text("");
    [..."xyz"].forEach((name, axis) => {
      const { x, y } = new THREE.Vector3().setComponent(axis, 1).applyQuaternion(this.turn);
      addShape(panel.compass, "line", { x2: 16 * x, y2: -16 * y, stroke: INK });
      addLabel(panel.compass, name, 23 * x, 4 - 23 * y, {
        "text-anchor": "middle",
        "font-size": 11,
      });
    });
  }
}
