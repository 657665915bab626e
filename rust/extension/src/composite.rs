use godot::classes::{Animation, Json};
use godot::prelude::*;
use understudy_formats::LayerSpec;
use understudy_motion::limits;

use crate::catalog::{ClipCatalog, registry};
use crate::engine::{Link, report_error};
use crate::problem::Problem;

/// Bakes parts of several clips into one looping [Animation], such as one clip's upper body on another's legs.
#[derive(GodotClass)]
#[class(base = RefCounted, tool, init)]
struct CompositeClipBaker {
    /// Where the layers' clips come from. The result is for that catalog's player.
    #[var(get = get_catalog, set = set_catalog)]
    catalog: PhantomVar<Option<Gd<ClipCatalog>>>,
    /// It holds nothing else, so any thread may free it.
    catalog_link: Link<ClipCatalog>,
}

#[godot_api]
impl CompositeClipBaker {
    /// Each layer is a dictionary with a `clip` reference and a `mask`: `upper`, `lower`, `full`, `left_arm`,
    /// `right_arm`, `arms`, `head` or an array of bone names. It may also have `weight`, `speed`, `offset`, `graded`
    /// and `model_space`. The first layer to key a track has it, but `lower` always has the hips.
    ///
    /// Shorter clips repeat to fill [param duration]; 0 is the longest layer's. Results are cached, and shared.
    /// A mistake logs an error and gives null.
    #[func(gd_self)]
    fn bake(this: Gd<Self>, layers: AnyArray, #[opt(default = 0.0)] duration: f64) -> Option<Gd<Animation>> {
        let baked = registry::check_thread().and_then(|()| {
            let catalog = this.bind().get_catalog().ok_or(Problem::NoCatalog)?;
            Ok(ClipCatalog::state(&catalog)?.composite(&parse(&layers)?, duration)?.animation())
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
fn parse(layers: &AnyArray) -> Result<Vec<LayerSpec>, Problem> {
    if layers.len() > limits::LAYERS {
        return Err(Problem::TooManyLayers { count: layers.len() });
    }
    let parse = |(number, layer): (usize, Variant)| {
        let value = serde_json::from_str(&Json::stringify(&layer).to_string()).and_then(serde_json::from_value);
        value.map_err(|error| Problem::BadLayer { number, cause: error.to_string() })
    };
    (1..).zip(layers.iter_shared()).map(parse).collect()
}
