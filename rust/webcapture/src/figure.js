// Tells the figure from the rest of a page's scene by the skin that it wears, and keeps that rest out of the frames.
(() => {
  const BOXES = 6;
  const PROOF_TICKS = 24;
  // Radians a tick. A faster turn is a pirouette.
  const FASTEST_TURNTABLE = 0.16;

  const scene = () => __understudyViewer.mainView().scene;
  const maps = (mesh) => [mesh.material].flat().map((material) => material?.map);

  // Of the textures with a skin's shape, the one that most meshes wear.
  const texture = () => {
    const hasTheShape = (map) => map?.image?.width % 64 === 0 && [1, 2].includes(map.image.width / map.image.height);
    const textures = __understudyViewer.meshes(scene()).flatMap(maps).filter(hasTheShape);
    const count = (one) => textures.filter((other) => other.image === one.image).length;
    return textures.toSorted((one, other) => count(other) - count(one))[0];
  };

  const wearers = () => {
    const image = texture()?.image;
    return __understudyViewer.meshes(scene()).filter((mesh) => image && maps(mesh).some((map) => map?.image === image));
  };

  // The nodes that hold the whole figure, from the scene down.
  const holders = () => {
    const lineage = (node) => (node ? [...lineage(node.parent), node] : []);
    const all = wearers().map((mesh) => lineage(mesh.parent));
    return all[0]?.filter((node) => all.every((other) => other.includes(node))) ?? [];
  };

  // skinview3d's, which knows the width of the arms.
  const model = () => holders().find((node) => "modelType" in node);

  const skin = () => {
    const image = texture()?.image;
    if (!image || image.data) return null;
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return [canvas.toDataURL("image/png"), model() ? model().modelType === "slim" : null];
  };

  const wear = async (url, slim) => {
    const old = texture()?.image;
    if (!old || old.data || old.width !== old.height) return false;
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    for (const map of new Set(wearers().flatMap(maps).filter((map) => map?.image === old))) {
      map.dispose();
      Object.assign(map, { image, needsUpdate: true });
    }
    if (model()) model().modelType = slim ? "slim" : "default";
    return true;
  };

  let headings = [];
  let turntable = null;
  const noteHeadings = () => (headings = holders().map((node) => node.rotation.y));

  const turnsSince = (before) => noteHeadings().map((heading, node) => Math.sin(heading - before[node]));
  const findTurntable = async () => {
    let steady = turnsSince(headings).map((turn) => (Math.abs(turn) > 1e-5 && Math.abs(turn) < FASTEST_TURNTABLE ? turn : 0));
    const has_taken_ticks = steady.some(Boolean);
    for (let tick = 0; tick < PROOF_TICKS && steady.some(Boolean); tick++) {
      await __understudyClock.tick();
      steady = turnsSince(headings).map((turn, node) => (Math.abs(turn / steady[node] - 1) < 0.05 ? turn : 0));
    }
    return { node: steady.some(Boolean) ? steady.findIndex(Boolean) : null, has_taken_ticks };
  };

  const holdStill = (node) => ((turntable = node), true);

  // Capes, floors and name tags go, where the figure is known for certain.
  const isolate = () => {
    if (turntable !== null) holders()[turntable].rotation.y = 0;
    if (wearers().length < BOXES) return;
    const { image } = texture();
    scene().traverse((node) => node.material && !maps(node).some((map) => map?.image === image) && node.layers.disableAll());
  };

  window.__understudyFigure = { texture, skin, wear, noteHeadings, findTurntable, holdStill, isolate };
})();
