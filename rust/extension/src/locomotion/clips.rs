//! From references to what an animator plays.

use std::sync::Arc;

use godot::classes::animation::TrackType;
use godot::prelude::*;
use understudy_catalog::layers::{Mask, claims};
use understudy_catalog::{ClipId, Shared};
use understudy_formats::LayerSpec;
use understudy_locomotion::{Action, Kind, Layering, MoveSet, Offer};
use understudy_motion::Clip;

use crate::catalog::{Catalog, Playable};
use crate::engine::animation::bone_of;
use crate::engine::puppet::Puppet;
use crate::mixer::library::Looping;
use crate::problem::Problem;

/// What characters of one build share.
#[derive(Default)]
pub(crate) struct Prepared {
    moves: Shared<Vec<(ClipId, Option<Kind>)>, MoveSet>,
    actions: Shared<(ClipId, String), Action>,
}

/// A node's clips, sorted.
pub(super) struct Sorted {
    pub moves: Arc<MoveSet>,
    /// With what each was taken for.
    pub clips: Vec<(String, Kind, Playable)>,
    /// None of them keeps the character from moving.
    pub problems: Vec<Problem>,
}

/// Each of `wanted` is a reference or a pack. `corrections` has a kind's name for some references.
pub(super) fn sort(
    catalog: &Catalog,
    puppet: &Puppet,
    wanted: &[GString],
    corrections: &VarDictionary,
) -> Result<Sorted, Problem> {
    let (mut problems, mut clips) = (Vec::new(), Vec::<(String, Option<Kind>, Playable)>::new());
    let wanted = wanted.iter().map(|it| it.strip_edges().to_string()).filter(|it| !it.is_empty());
    for entry in wanted {
        let pack = entry.trim_end_matches('*').trim_end_matches('/');
        let references = if pack.contains('/') { vec![entry.clone()] } else { catalog.references(pack) };
        problems.extend(references.is_empty().then(|| Problem::NoPack { pack: pack.into() }));
        for reference in references {
            let named = corrections.get(reference.as_str()).map(|kind| kind.stringify().to_string());
            let kind = named.as_deref().and_then(Kind::named);
            problems.extend(named.filter(|_| kind.is_none()).map(|kind| Problem::UnknownKind { kind }));
            match catalog.playable(&GString::from(&reference), Looping::AsImported, Some(&puppet.target)) {
                Ok(playable) if clips.iter().all(|known| known.0 != reference) => {
                    clips.push((reference, kind, playable))
                }
                Ok(_) => {}
                Err(problem) => problems.push(problem),
            }
        }
    }
    if clips.is_empty() {
        return Err(problems.into_iter().next().unwrap_or(Problem::NoClips));
    }

    let (shared, key) = (&catalog.project.prepared.moves, clips.iter().map(|it| (it.2.stored.id, it.1)).collect());
    let moves = shared.get(&key).unwrap_or_else(|| {
        let offers: Vec<Offer> =
            clips.iter().map(|(_, kind, it)| Offer { clip: &it.stored.clip, kind: *kind }).collect();
        shared.share(key, MoveSet::new(puppet.rig(), &offers))
    });
    let kinds = moves.kinds();
    for ((reference, wish, _), kind) in clips.iter().zip(kinds) {
        let refused = wish.filter(|wish| wish != kind);
        problems.extend(refused.map(|wish| Problem::WrongKind { reference: reference.clone(), kind: wish.name() }));
    }
    problems.extend((!kinds.contains(&Kind::Idle)).then_some(Problem::NoIdle));
    problems.extend((!kinds.iter().any(|kind| kind.is_gait())).then_some(Problem::NoGait));
    let clips =
        clips.into_iter().zip(kinds).map(|((reference, _, playable), &kind)| (reference, kind, playable)).collect();
    Ok(Sorted { moves, clips, problems })
}

/// An action's name is its layer, as JSON. So a saved state can have it made again.
pub(super) fn action_name(
    reference: &GString,
    mask: &GString,
    graded: bool,
    model_space: bool,
) -> Result<String, Problem> {
    let mask = mask.to_string();
    mask.parse::<Mask>()?;
    Ok(serde_json::json!({ "clip": reference.to_string(), "mask": mask, "graded": graded, "model_space": model_space })
        .to_string())
}

pub(super) struct Learnt {
    pub action: Arc<Action>,
    pub reference: String,
    pub playable: Playable,
}

impl Learnt {
    pub(super) fn new(catalog: &Catalog, puppet: &Puppet, name: &str) -> Result<Self, Problem> {
        let layer: LayerSpec = serde_json::from_str(name).map_err(|_| understudy_locomotion::StateError::Damaged)?;
        let playable = catalog.playable(&layer.clip().into(), Looping::AsImported, Some(&puppet.target))?;
        let (shared, key) = (&catalog.project.prepared.actions, (playable.stored.id, name.to_owned()));
        let action = match shared.get(&key) {
            Some(action) => action,
            None => shared.share(key, Self::action(&playable.stored.clip, &layer, puppet)?),
        };
        Ok(Self { action, reference: layer.clip().into(), playable })
    }

    fn action(clip: &Clip, layer: &LayerSpec, puppet: &Puppet) -> Result<Action, Problem> {
        let rig = puppet.rig();
        let claims = claims(rig.skeleton(), Some(rig.humanoid()), &layer.with_clip(clip))?.into_iter();
        let layering: Vec<_> =
            claims.map(|(weight, is_in_model_space)| Layering { weight, is_in_model_space }).collect();
        Ok(Action::new(clip, rig, &layering)?)
    }

    /// Defers the calls that the clip's method tracks make in those `seconds`. Their paths start at `root`.
    pub(super) fn call_methods(&self, root: impl Fn() -> Option<Gd<Node>>, seconds: std::ops::Range<f32>) {
        let animation = &self.playable.animation();
        // They come after the bones' tracks.
        let extras = (0..animation.get_track_count()).rev().take_while(|&it| bone_of(animation, it).is_none());
        for track in extras.filter(|&track| animation.track_get_type(track) == TrackType::METHOD) {
            let is_due = |&key: &i32| seconds.contains(&(animation.track_get_key_time(track, key) as f32));
            for key in (0..animation.track_get_key_count(track)).filter(is_due) {
                let Some(mut node) = root().and_then(|root| root.get_node_or_null(&animation.track_get_path(track)))
                else {
                    continue;
                };
                let arguments: Vec<Variant> = animation.method_track_get_params(track, key).iter_shared().collect();
                node.call_deferred(&animation.method_track_get_name(track, key), &arguments);
            }
        }
    }
}
