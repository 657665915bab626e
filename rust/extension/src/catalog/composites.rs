//! Baking layers of a catalog's clips.

use godot::classes::animation::LoopMode;
use understudy_catalog::layers::compose;
use understudy_catalog::names;
use understudy_formats::LayerSpec;

use super::animations::Playable;
use super::state::Catalog;
use crate::mixer::library::Looping;
use crate::problem::Problem;

/// What a catalog holds on to. The composite that was used longest ago goes first.
const KEPT_COMPOSITES: usize = 64;
const KEPT_KEYS: usize = 2_000_000;

impl Catalog {
    /// Without a player, the result is for whoever the first layer's clip was made for.
    pub(crate) fn composite(&self, layers: &[LayerSpec], duration: f64) -> Result<Playable, Problem> {
        let (mut target, mut sources) = (self.target(), Vec::new());
        for layer in layers {
            let source = self.playable(&layer.clip().into(), Looping::AsImported, target.as_ref())?.stored;
            target = Some(source.target.clone());
            sources.push(source);
        }
        let target = target.filter(|_| !layers.is_empty()).ok_or(Problem::NoLayers)?;
        let ids: Vec<_> = sources.iter().map(|source| source.id).collect();
        let stored = self.project.store.clip(&target, (ids, format!("{layers:?}"), duration.to_bits()), || {
            let parts: Vec<_> =
                layers.iter().zip(&sources).map(|(layer, source)| layer.with_clip(&source.clip)).collect();
            compose(&target.character.skeleton, target.rig().ok().map(|rig| rig.humanoid()), &parts, duration as f32)
        })?;
        let composite = self.project.animations.get(stored, LoopMode::LINEAR, None);
        let packs = layers.iter().filter_map(|layer| Some(names::split(layer.clip())?.0.to_owned()));
        self.hold(composite.clone(), packs.collect());
        Ok(composite)
    }

    fn hold(&self, composite: Playable, packs: Vec<String>) {
        let mut held = self.composites.borrow_mut();
        held.retain(|(other, _)| other.stored.id != composite.stored.id);
        held.insert(0, (composite, packs));
        let mut keys = 0;
        let kept = held.iter().take(KEPT_COMPOSITES).take_while(|(composite, _)| {
            keys += composite.stored.clip.key_count();
            keys <= KEPT_KEYS
        });
        let count = kept.count().max(1);
        held.truncate(count);
    }
}
