use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, Json};
use godot::prelude::*;
use understudy_catalog::layers::compose;
use understudy_formats::LayerSpec;
use understudy_motion::limits;

use crate::catalog::{ClipCatalog, Fitted, Looping};
use crate::engine::{Link, animation, report_error};

/// What the cache may hold. The composite used longest ago goes first.
const CACHED_COMPOSITES: usize = 64;
const CACHED_KEYS: usize = 2_000_000;

/// Bakes parts of several clips into one looping [Animation], such as one clip's upper body on another's legs.
#[derive(GodotClass)]
#[class(base = RefCounted, tool, init)]
struct CompositeClipBaker {
    /// Where the layers' clips come from. The result is for that catalog's player.
    #[var(get = get_catalog, set = set_catalog)]
    catalog: PhantomVar<Option<Gd<ClipCatalog>>>,
    catalog_link: Link<ClipCatalog>,
    baker: Baker,
}

#[godot_api]
impl CompositeClipBaker {
    /// Each layer is a dictionary with a `clip` reference and a `mask`: `upper`, `lower`, `full`, `left_arm`,
    /// `right_arm`, `arms`, `head` or an array of bone names. It may also have `weight`, `speed`, `offset`, `graded`
    /// and `model_space`. The first layer to key a track has it, but `lower` always has the hips.
    ///
    /// Shorter clips repeat to fill [param duration]; 0 is the longest layer's. Results are cached, and shared.
    /// A mistake logs an error and gives null.
    #[func]
    fn bake(&mut self, layers: AnyArray, #[opt(default = 0.0)] duration: f64) -> Option<Gd<Animation>> {
        let baked = parse(&layers).and_then(|layers| {
            let mut catalog =
                self.get_catalog().ok_or("its catalog is not set, or has been freed. Set it to a ClipCatalog")?;
            self.baker.bake(&mut catalog.bind_mut(), &layers, duration)
        });
        baked.inspect_err(|cause| report_error("CompositeClipBaker", cause)).ok()
    }

    #[func]
    fn get_catalog(&self) -> Option<Gd<ClipCatalog>> {
        self.catalog_link.get()
    }

    #[func]
    fn set_catalog(&mut self, catalog: Option<Gd<ClipCatalog>>) {
        self.catalog_link = Link::to(catalog.as_ref());
    }
}

/// Through JSON, so that layers mean the same here as in a dance file.
fn parse(layers: &AnyArray) -> Result<Vec<LayerSpec>, String> {
    if layers.len() > limits::LAYERS {
        return Err(format!("there are {} layers, and the limit is {}. Use fewer", layers.len(), limits::LAYERS));
    }
    let parse = |(number, layer): (usize, Variant)| {
        let value = serde_json::from_str(&Json::stringify(&layer).to_string()).and_then(serde_json::from_value);
        value.map_err(|error| format!("layer {number}: {error}"))
    };
    (1..).zip(layers.iter_shared()).map(parse).collect()
}

/// Bakes, and remembers the latest results.
#[derive(Default)]
pub(crate) struct Baker {
    /// The most recently used first.
    cache: VecDeque<Baked>,
}

struct Baked {
    layers: Vec<LayerSpec>,
    duration: f64,
    /// A clip that is imported again, or fitted to another skeleton, is a new object.
    sources: Vec<InstanceId>,
    result: Rc<Fitted>,
    keys: usize,
}

impl Baker {
    pub(crate) fn bake(
        &mut self,
        catalog: &mut ClipCatalog,
        layers: &[LayerSpec],
        duration: f64,
    ) -> Result<Gd<Animation>, String> {
        let mut clips: Vec<Rc<Fitted>> = Vec::new();
        for layer in layers {
            clips.push(catalog.fitted(
                &layer.clip().into(),
                Looping::AsImported,
                clips.first().map(|first| &first.build),
            )?);
        }
        let build = &clips.first().ok_or("there are no layers. Give at least one")?.build;
        let sources: Vec<InstanceId> = clips.iter().map(|clip| clip.animation.instance_id()).collect();
        let hit = self
            .cache
            .iter()
            .position(|baked| baked.duration == duration && baked.sources == sources && baked.layers == layers);
        let baked = match hit.and_then(|position| self.cache.remove(position)) {
            Some(baked) => baked,
            None => {
                let parts: Vec<_> =
                    layers.iter().zip(&clips).map(|(layer, fitted)| layer.with_clip(fitted.clip())).collect();
                let humanoid = build.rig().map(|rig| rig.humanoid());
                let clip = compose(&build.character.skeleton, humanoid, &parts, duration as f32)
                    .map_err(|error| error.to_string())?;
                let mut animation = animation::from_clip(&clip, &build.character);
                animation.set_loop_mode(LoopMode::LINEAR);
                Baked {
                    layers: layers.to_vec(),
                    duration,
                    sources,
                    result: build.adopt(animation),
                    keys: clip.key_count(),
                }
            }
        };
        let animation = baked.result.animation.clone();
        self.cache.push_front(baked);
        let mut keys = 0;
        let fitting = self.cache.iter().take(CACHED_COMPOSITES).take_while(|baked| {
            keys += baked.keys;
            keys <= CACHED_KEYS
        });
        self.cache.truncate(fitting.count().max(1));
        Ok(animation)
    }
}
