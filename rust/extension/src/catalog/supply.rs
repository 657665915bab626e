//! Keeping a catalog's player supplied with the right clips.

use std::sync::Arc;

use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree, Engine, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::{Target, names};

use super::binding::Binding;
use super::state::{Catalog, Settings};
use crate::mixer::library::{self, Entry, Looping};
use crate::mixer::tree::{self, Leaf};
use crate::mixer::{NewClip, nodes, playback};
use crate::problem::Problem;

impl Catalog {
    pub(super) fn holder(&self) -> Option<Gd<AnimationMixer>> {
        self.player().map(|player| nodes::holder(&player))
    }

    /// The node at which track paths start.
    pub(crate) fn root(&self) -> Option<Gd<Node>> {
        self.holder().and_then(|holder| holder.get_node_or_null(&holder.get_root_node()))
    }

    /// Follows the player to its skeleton. If that is another than before, the player's clips are made again.
    pub(super) fn bind(&self) -> Option<Binding> {
        self.bound_in.set(Engine::singleton().get_process_frames());
        let (holder, before) = (self.holder(), self.binding.borrow().clone());
        if before.as_ref().zip(holder.as_ref()).is_some_and(|(binding, holder)| binding.still_holds(holder)) {
            return before;
        }
        let settings = self.settings.borrow().clone();
        let binding = holder.as_ref().and_then(|holder| Binding::find(holder, &settings, &self.project.store));
        if before.is_none() && binding.is_none() {
            return None;
        }
        let _still_shared = self.forget_answers();
        self.binding.replace(binding);
        self.renew_clips();
        // A mixer would go on posing the skeleton that it found first.
        if let Some(mut holder) = self.holder().filter(|_| before.is_some()) {
            holder.clear_caches();
        }
        self.binding.borrow().clone()
    }

    pub(crate) fn target(&self) -> Option<Arc<Target>> {
        self.bind().map(|binding| binding.target)
    }

    /// The player, if it drives a skeleton.
    pub(crate) fn bound_player(&self) -> Result<(Gd<AnimationMixer>, Arc<Target>), Problem> {
        let target = self.target();
        self.player().zip(target).ok_or(Problem::NoSkeleton)
    }

    /// The player's skeleton, and what it is.
    pub(crate) fn skeleton(&self) -> Result<(Gd<Skeleton3D>, Arc<Target>), Problem> {
        self.bind().and_then(|binding| Some((binding.skeleton.get()?, binding.target))).ok_or(Problem::NoSkeleton)
    }

    /// Changes whenever a reference may have come to mean another clip, or the player is another.
    pub(crate) fn epoch(&self) -> u64 {
        self.bind();
        self.last_epoch()
    }

    /// Without a look at whether the skeleton has changed.
    pub(crate) fn last_epoch(&self) -> u64 {
        self.epoch.get()
    }

    /// Gives them back, so that those that are still current need not be made again meanwhile.
    fn forget_answers(&self) -> impl Sized + use<> {
        self.epoch.set(self.project.next_serial());
        self.answers.take()
    }

    pub(super) fn configure(&self, settings: Settings) {
        self.settings.replace(settings);
        let places = self.places();
        self.packs.borrow_mut().take_if(|(packs, _)| *packs.places() != places);
        self.start_over(|problem| self.report(problem));
    }

    /// Looks at the files and the skeleton again. `report` hears of clips that a tree names in vain.
    pub(super) fn look_again(&self, report: impl Fn(&Problem)) {
        self.project.forget_latest();
        self.packs.take();
        self.start_over(report);
    }

    fn start_over(&self, report: impl Fn(&Problem)) {
        let _still_shared = (self.forget_answers(), self.binding.take());
        // Until then a game may still be setting properties, and putting the character together.
        if self.node().is_some_and(|node| node.is_node_ready()) {
            self.prepare_player();
            self.bind();
            self.supply_trees(report);
        }
    }

    pub(super) fn prepare_player(&self) {
        self.holder().inspect(|holder| self.project.mixers.prepare(holder));
    }

    /// Before the player is ready, and looks for the clip.
    pub(super) fn supply_autoplay(&self) {
        let Some(player) = self.holder().and_then(|holder| holder.try_cast::<AnimationPlayer>().ok()) else { return };
        let clip = player.get_autoplay();
        if !clip.is_empty() && !player.has_animation(&clip) && self.has_clip(&clip.to_string()) {
            self.add_clip(&GString::from(&clip), self.looping(true)).inspect_err(|problem| self.report(problem)).ok();
        }
    }

    /// Replaces each clip on the player with what its reference means now. One that is gone stays as it is.
    fn renew_clips(&self) {
        let (Some(holder), Some(binding)) = (self.holder(), self.binding.borrow().clone()) else { return };
        for (_, library) in library::ours(&holder) {
            let (pack, entries) = (library.bind().pack.clone(), library.bind().entries.clone());
            let renewed = entries.into_iter().filter(|(_, entry)| !entry.is_released).filter_map(|(name, entry)| {
                let (reference, looping) = entry.request.as_ref().filter(|(reference, _)| self.has_clip(reference))?;
                let playable = self.playable(&reference.into(), *looping, Some(&binding.target));
                Some(NewClip { name, animation: playable.inspect_err(|it| self.report(it)).ok()?.animation(), entry })
            });
            let clips: Vec<NewClip> = renewed.collect();
            if let Some(pack) = pack.filter(|_| !clips.is_empty() && holder.is_instance_valid()) {
                self.project.mixers.install(&holder, &pack, &clips);
            }
        }
    }

    /// Gives the name that the clip has on the player.
    pub(super) fn add_clip(&self, reference: &GString, looping: Looping) -> Result<StringName, Problem> {
        let leaves = self.leaves();
        let name = self.name_on_player(&reference.to_string());
        let mut uses = leaves.iter().filter(|leaf| Some(&leaf.clip) == name.as_ref()).peekable();
        let must_end = uses.peek().is_some() && uses.all(|leaf| leaf.must_end);
        let name = self.install(reference, if must_end { Looping::Never } else { looping })?;
        // The game may be about to put the clip in a one-shot.
        if self.holder().is_some_and(|holder| !nodes::trees(&holder).is_empty()) {
            self.call_next_frame();
        }
        Ok(name)
    }

    /// None while the player has no clip of that pack.
    fn name_on_player(&self, reference: &str) -> Option<String> {
        let (pack, clip) = names::split(reference)?;
        Some(format!("{}/{}", library::of_pack(&self.holder()?, pack)?.0, library::legal(clip)))
    }

    fn install(&self, reference: &GString, looping: Looping) -> Result<StringName, Problem> {
        let (_, target) = self.bound_player()?;
        let animation = self.playable(reference, looping, Some(&target))?.animation();
        let (holder, reference) = (self.holder().ok_or(Problem::NoSkeleton)?, reference.to_string());
        let (pack, clip) = names::split(&reference).unwrap_or_default();
        let entry = Entry { request: Some((reference.clone(), looping)), packs: vec![pack.into()], is_released: false };
        let name = library::legal(clip);
        let library = self.project.mixers.install(&holder, pack, &[NewClip { name: name.clone(), animation, entry }]);
        Ok(StringName::from(&format!("{library}/{name}")))
    }

    pub(super) fn play(&self, reference: &GString, blend: f64, looping: Looping) -> Result<(), Problem> {
        let loop_mode = || {
            let (holder, name) = self.holder().zip(self.name_on_player(&reference.to_string()))?;
            Some(holder.has_animation(&name).then(|| holder.get_animation(&name))??.get_loop_mode())
        };
        let before = loop_mode();
        let mut name = self.add_clip(reference, looping)?;
        let mixer = self.player().ok_or(Problem::NoSkeleton)?;
        if !mixer.has_animation(&name) {
            // A handler of the player's signals has released it already.
            name = self.install(reference, looping)?;
        }
        match mixer.try_cast::<AnimationPlayer>().map_err(Gd::try_cast::<AnimationTree>) {
            Ok(mut player) => {
                self.project.mixers.set_stepper(&mut player, None);
                let starts_again = player.get_assigned_animation() == name && before != loop_mode();
                let start = playback::time_in_step(&player, &name).or(starts_again.then_some(0.0));
                self.project.mixers.play(&mut player, &name, blend, 1.0);
                if let Some(start) = start.filter(|_| player.is_instance_valid()) {
                    player.seek(start);
                }
                Ok(())
            }
            Err(Ok(mut tree)) => {
                tree::play(&mut tree, &name).then_some(()).ok_or(Problem::NoState { clip: name.into() })
            }
            Err(Err(_)) => Err(Problem::UnknownMixer),
        }
    }

    /// The clips that a tree names are in use, and stay.
    pub(super) fn release(&self, pack: &str) {
        self.forget(pack);
        let Some(holder) = self.holder() else { return };
        let leaves = self.leaves();
        self.project.mixers.release(&holder, |name, entry| {
            entry.packs.iter().any(|used| used == pack) && leaves.iter().all(|leaf| leaf.clip != name)
        });
        self.take_away_released();
    }

    pub(super) fn take_away_released(&self) {
        if self.holder().is_some_and(|holder| !self.project.mixers.take_away_released(&holder)) {
            self.call_next_frame();
        }
    }

    fn leaves(&self) -> Vec<Leaf> {
        let player = self.player().into_iter().chain(self.holder());
        let mut trees: Vec<_> = player.flat_map(|mixer| nodes::trees(&mixer)).collect();
        trees.sort_by_key(Gd::instance_id);
        trees.dedup();
        trees.iter().flat_map(tree::leaves).collect()
    }

    /// Gives the player's trees the clips that their nodes name, as clips that end where a tree waits for that.
    pub(super) fn supply_trees(&self, report: impl Fn(&Problem)) {
        let leaves = self.leaves();
        for leaf in leaves.iter().filter(|leaf| leaf.clip.contains('/')) {
            let Some(holder) = self.holder() else { return };
            let entry = library::entry(&holder, &leaf.clip);
            let (is_blank, request) = entry.map_or((false, None), |entry| (entry.is_blank(), entry.request));
            if request.is_none() && !is_blank && holder.has_animation(&leaf.clip) {
                continue;
            }
            let (reference, asked) = request.unwrap_or_else(|| (leaf.clip.clone(), Looping::Never));
            let looping = if asked == Looping::Never { self.looping(true) } else { asked };
            let also_loops = leaves.iter().any(|other| other.clip == leaf.clip && !other.must_end);
            let supplied = match (leaf.must_end, also_loops) {
                (true, false) => self.install(&GString::from(&reference), Looping::Never).map(drop),
                // One name is one clip. In the editor the node keeps the name, as a change would be saved.
                (true, true) if !Engine::singleton().is_editor_hint() && !reference.ends_with(names::ONCE) => {
                    let once = self.install(&GString::from(&format!("{reference}{}", names::ONCE)), Looping::Never);
                    once.map(|name| leaf.node.clone().set_animation(&name))
                }
                _ => self.install(&GString::from(&reference), looping).map(drop),
            };
            supplied.unwrap_or_else(|problem| report(&problem));
        }
    }
}
