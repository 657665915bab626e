// Draws each shoot with skinview3d, and leaves its frames in the page, a line each. `footage.rs` says what `shoots` are.
const PARTS = ["body", "head", "rightArm", "leftArm", "rightLeg", "leftLeg"];

const backdrop = (pen, { size: [width, height], colours }) => {
  const gradient = pen.createLinearGradient(0, 0, 0, height);
  colours.forEach((colour, stop) => gradient.addColorStop(stop, `rgb(${colour})`));
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, width, height);
};

const shadow = (pen, { size: [width, height] }, viewer, under) => {
  const [middle, side, front] = [[0, 0], [9, 0], [0, 9]].map(([x, z]) => {
    const seen = viewer.camera.position.clone().set(under[0] + x, 0, under[2] + z).project(viewer.camera);
    return [((1 + seen.x) * width) / 2, ((1 - seen.y) * height) / 2];
  });
  pen.setTransform(...[side, front].flatMap(([x, y]) => [x - middle[0], y - middle[1]]), ...middle);
  const gradient = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
  gradient.addColorStop(0, "rgb(0 0 0 / 35%)");
  gradient.addColorStop(1, "rgb(0 0 0 / 0%)");
  pen.fillStyle = gradient;
  pen.fillRect(-1, -1, 2, 2);
  pen.resetTransform();
};

const film = async (shoot) => {
  const [width, height] = shoot.size;
  const viewer = new skinview3d.SkinViewer({ width, height, fov: shoot.fov, pixelRatio: 1, renderPaused: true, enableControls: false });
  await viewer.loadSkin(shoot.skin, { model: shoot.slim ? "slim" : "default" });
  viewer.playerObject.skin.position.y = 0;
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  const frames = shoot.frames.map(({ eye, boxes }) => {
    viewer.camera.position.fromArray(eye);
    viewer.camera.lookAt(...shoot.target);
    boxes.forEach(([position, rotation], part) => {
      viewer.playerObject.skin[PARTS[part]].position.fromArray(position);
      viewer.playerObject.skin[PARTS[part]].quaternion.fromArray(rotation);
    });
    viewer.render();
    backdrop(pen, shoot);
    if (shoot.shadow) shadow(pen, shoot, viewer, boxes[0][0]);
    pen.drawImage(viewer.canvas, 0, 0);
    return pen.canvas.toDataURL();
  });
  viewer.dispose();
  return frames;
};

(async () => {
  const lines = [];
  for (const shoot of shoots) lines.push(...(await film(shoot)));
  document.documentElement.textContent = `\n${lines.join("\n")}\n`;
})();
