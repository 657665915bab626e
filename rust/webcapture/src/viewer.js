// Finds a three.js page's scene and camera through the hook that three.js offers to developer tools, and draws that
// scene from cameras of ours.
(() => {
  const views = new Map();
  let hasRenderer = false;

  window.__THREE_DEVTOOLS__ = new EventTarget();
  window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail: renderer }) => {
    if (!renderer.domElement || !renderer.render) return;
    hasRenderer = true;
    const draw = renderer.render.bind(renderer);
    // Nobody sees the page's own frames, and in software they are slow. Post-processing passes are no scenes.
    renderer.render = (scene, camera) => {
      if (!scene.isScene) return;
      scene.updateMatrixWorld();
      views.set(scene, { renderer, draw, scene, camera });
    };
  });

  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, kind.includes("webgl") ? { ...options, alpha: true, antialias: true } : options);
  };

  const meshes = (scene) => {
    const found = [];
    scene.traverseVisible((node) => node.isMesh && found.push(node));
    return found;
  };
  const mainView = () =>
    [...views.values()]
      .filter(({ scene }) => meshes(scene).length > 0)
      .sort((one, other) => meshes(other.scene).length - meshes(one.scene).length)[0];

  const state = () => {
    if (document.readyState !== "complete" || location.href === "about:blank") return "loading";
    if (hasRenderer) return mainView() ? "ready" : "nothing_shown";
    return document.querySelector("canvas") ? "no_three" : "no_canvas";
  };

  const eye = () => {
    const { camera } = mainView();
    camera.updateMatrixWorld();
    return [camera.matrixWorld.elements.slice(12, 15), camera.near];
  };

  const shoot = (matrices, size) => {
    const { renderer, draw, scene, camera: theirs } = mainView();
    scene.background = scene.fog = null;
    renderer.setRenderTarget(null);
    renderer.setScissorTest(false);
    renderer.setPixelRatio(1);
    renderer.setSize(size, size, false);
    renderer.setClearColor(0, 0);
    // Colours leave in the space that the skin came in, which a page may see to in a pass that we skip.
    const worn = window.__understudyFigure.texture();
    window.__understudyFigure.isolate();
    renderer.toneMapping = 0;
    if (worn && "colorSpace" in worn) renderer.outputColorSpace = worn.colorSpace || "srgb-linear";
    else if (worn) renderer.outputEncoding = worn.encoding;
    const camera = new theirs.constructor();
    camera.layers.mask = theirs.layers.mask;
    return matrices.map(([cameraToWorld, projection]) => {
      camera.matrix.fromArray(cameraToWorld).decompose(camera.position, camera.quaternion, camera.scale);
      camera.updateMatrixWorld(true);
      camera.projectionMatrix.fromArray(projection);
      renderer.clear();
      draw(scene, camera);
      return renderer.domElement.toDataURL("image/png");
    });
  };

  // The setup script may wait on the page's timers.
  const setUp = async (script) => {
    viewer.isBusy = true;
    await script().finally(() => (viewer.isBusy = false));
    return true;
  };

  const viewer = { isBusy: false, hasScene: () => state() === "ready", state, setUp, eye, shoot, meshes, mainView };
  window.__understudyViewer = viewer;
})();
