//! Making a pack's clip suit a character.

use std::collections::{BTreeSet, HashMap};

use understudy_motion::{
    Clip, ClipInfo, Curve, Error, Likeness, LoopMode, Options, Rig, Role, RootMotion, Side, Skeleton, Track,
    place_expressions, retarget,
};

use crate::{Target, VIRTUAL_ROOT};

/// A root that goes further than this share of the hips' height, or turns more than this many radians, carries travel.
const ROOT_AT_WORK: f32 = 0.02;

/// A clip as its pack has it.
#[derive(Clone, Copy)]
pub struct PackClip<'a> {
    pub clip: &'a Clip,
    /// Whose bones its tracks count.
    pub keyed_on: &'a Target,
    /// False if those bones are only names, because the pack does not say whom it was made for.
    pub has_rests: bool,
    /// False if the clip's `info` holds no more than its loop and its markers.
    pub is_measured: bool,
}

pub struct Adapted {
    /// Keyed on the target, and measured if that is a humanoid.
    pub clip: Clip,
    pub warnings: Vec<AdaptWarning>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AdaptWarning {
    #[error("the skeleton at {skeleton} lacks {}, so those tracks are dropped", some_of(bones))]
    LacksBones { skeleton: String, bones: Vec<String> },
    #[error("\"{clip}\" cannot be retargeted to the skeleton at {skeleton}, and plays as it is: {cause}")]
    PlaysAsItIs { clip: String, skeleton: String, cause: Error },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AdaptError {
    #[error(
        "\"{clip}\" moves bones that the skeleton at {skeleton} lacks, such as {}, and its pack does not say whom it \
         was made for. Import the source file as clips, or as a scene with its skeleton",
        some_of(bones)
    )]
    OtherBones { clip: String, skeleton: String, bones: Vec<String> },
    #[error("\"{clip}\" cannot be retargeted to the skeleton at {skeleton}: {cause}")]
    NotRetargeted { clip: String, skeleton: String, cause: Error },
}

fn some_of(bones: &[String]) -> String {
    let shown = &bones[..bones.len().min(8)];
    shown.join(", ") + if shown.len() < bones.len() { ", and more" } else { "" }
}

/// Retargets the clip if it was made for another body, and otherwise carries its keys over by the names of the bones.
pub fn adapt(source: PackClip, target: &Target) -> Result<Adapted, AdaptError> {
    let mut adapted = adapt_body(source, target)?;
    let shapes = target.character.blend_shapes.iter().map(|shape| shape.name.as_str());
    adapted.clip.expressions = place_expressions(&source.clip.expressions, shapes, false).0;
    Ok(adapted)
}

fn adapt_body(source: PackClip, target: &Target) -> Result<Adapted, AdaptError> {
    let (from, to) = (&source.keyed_on.character.skeleton, &target.character.skeleton);
    let (name, skeleton) = (source.clip.name.clone(), target.character.path.clone());
    let (by_name, lacking) = tracks_by_name(source.clip, from, to);
    let likeness = match if source.has_rests { from.likeness(to) } else { Likeness::Same } {
        Likeness::Same if source.has_rests && target.has_another_build_than(source.keyed_on) => Likeness::Compatible,
        likeness => likeness,
    };
    let needs_retargeting = match likeness {
        Likeness::Same => false,
        // What leaves the legs alone cannot miss the floor, and must not gain tracks that a composite would take.
        Likeness::Compatible => source.keyed_on.rig().is_ok_and(|rig| moves_legs(source.clip, rig)),
        Likeness::Different => true,
    };
    let mut warnings = Vec::new();
    let is_for_others = lacking.len() > by_name.len();
    match needs_retargeting.then(|| retargeted(source, target, target.character.body_contacts)) {
        Some(Ok(mut clip)) => {
            if let (Likeness::Compatible, Ok(rig)) = (likeness, target.rig()) {
                keep_what_roles_leave_out(&mut clip, by_name, rig);
            }
            return Ok(Adapted { clip, warnings });
        }
        Some(Err(cause)) if is_for_others => return Err(AdaptError::NotRetargeted { clip: name, skeleton, cause }),
        None if is_for_others && !source.has_rests => {
            return Err(AdaptError::OtherBones { clip: name, skeleton, bones: lacking });
        }
        // Clips of something else, on something else, are nothing to remark on.
        Some(Err(cause)) if source.keyed_on.rig().is_ok() => {
            warnings.push(AdaptWarning::PlaysAsItIs { clip: name, skeleton: skeleton.clone(), cause });
        }
        _ => {}
    }
    let bones: Vec<String> = lacking.into_iter().filter(|bone| target.is_news(bone)).collect();
    warnings.extend((!bones.is_empty()).then_some(AdaptWarning::LacksBones { skeleton, bones }));

    let mut clip = Clip { info: source.clip.info.clone(), ..with_tracks(source.clip, by_name) };
    if !source.is_measured
        && let Ok(measured) = retargeted(PackClip { clip: &clip, keyed_on: target, ..source }, target, false)
    {
        clip.info = measured.info;
    }
    Ok(Adapted { clip, warnings })
}

fn with_tracks(clip: &Clip, tracks: Vec<Track>) -> Clip {
    Clip::new(&clip.name, clip.duration, clip.frame_rate, tracks)
}

/// The tracks for which `to` has a bone, and the names of the others.
fn tracks_by_name(clip: &Clip, from: &Skeleton, to: &Skeleton) -> (Vec<Track>, Vec<String>) {
    let bones: HashMap<&str, usize> = to.bones().iter().map(|bone| bone.name.as_str()).zip(0..).collect();
    let (mut tracks, mut lacking) = (Vec::new(), Vec::new());
    for track in &clip.tracks {
        let name = &from.bones()[track.bone].name;
        match bones.get(name.as_str()) {
            Some(&bone) => tracks.push(Track { bone, ..track.clone() }),
            None => lacking.extend((name != VIRTUAL_ROOT).then(|| name.clone())),
        }
    }
    (tracks, lacking)
}

fn moves_legs(clip: &Clip, rig: &Rig) -> bool {
    let feet = Side::BOTH.map(|side| rig.humanoid().bone(Role::Foot(side)));
    let legs: BTreeSet<usize> = feet.into_iter().flat_map(|foot| rig.skeleton().lineage(foot)).collect();
    clip.tracks.iter().any(|track| legs.contains(&track.bone))
}

/// The clip's travel, loop and markers stay as they are.
fn retargeted(source: PackClip, target: &Target, body_contacts: bool) -> Result<Clip, Error> {
    let rig = if body_contacts { Target::rig_with_skin } else { Target::rig };
    let (from, to) = (rig(source.keyed_on).map_err(Error::clone)?, rig(target).map_err(Error::clone)?);
    let (clip, info) = (source.clip, &source.clip.info);
    let has_root_motion = match source.is_measured {
        true => info.root_motion == RootMotion::RootBone,
        false => root_is_at_work(clip, from),
    };
    let mut options = Options::default();
    options.root_motion = if has_root_motion { RootMotion::RootBone } else { RootMotion::Keep };
    options.body_contacts = body_contacts;
    options.loop_mode = if info.is_loop { LoopMode::Linear } else { LoopMode::None };
    let mut made = retarget(from, clip, to, &clip.name, &options)?.clip;
    made.info = ClipInfo { markers: info.markers.clone(), ..made.info };
    if source.is_measured && info.root_motion == RootMotion::InPlace {
        // The travel was taken out before, so there was none to measure now.
        (made.info.root_motion, made.info.velocity) = (RootMotion::InPlace, from.scale_velocity_to(to, info.velocity));
        made.info.stride_velocity = from.scale_velocity_to(to, info.stride_velocity);
    }
    Ok(made)
}

fn root_is_at_work(clip: &Clip, rig: &Rig) -> bool {
    let Some(root) = clip.tracks.iter().find(|track| Some(track.bone) == rig.root()) else { return false };
    let height = rig.skeleton().bones()[rig.humanoid().bone(Role::Hips)].rest.translation.length();
    let (places, turns) = (root.translation.values(), root.rotation.values());
    places.iter().any(|place| place.distance(places[0]) > ROOT_AT_WORK * height)
        || turns.iter().any(|turn| turn.angle_between(turns[0]) > ROOT_AT_WORK)
}

/// Between rigs of one layout, a cape, a jaw or a weapon keeps its own keys, and every bone its scale.
fn keep_what_roles_leave_out(clip: &mut Clip, by_name: Vec<Track>, rig: &Rig) {
    let body: BTreeSet<usize> = rig.humanoid().roles().flat_map(|(_, bone)| rig.skeleton().lineage(bone)).collect();
    for own in by_name {
        match clip.tracks.iter_mut().find(|track| track.bone == own.bone) {
            Some(track) if body.contains(&own.bone) => track.scale = own.scale,
            Some(track) => *track = own,
            None => clip.tracks.push(own),
        }
    }
}

/// For the clips of a pack that does not say whom it was made for: the factor for the hips' position keys that stands
/// them on `target`'s floor. Most clips touch the floor at some time, so the median over clips decides.
pub fn hip_scale(clips: &[Clip], keyed_on: &Skeleton, target: &Target) -> f32 {
    /// Shares of the hips' height. Less than the first is the clips' own doing, and so is more than the second.
    const MISFIT: std::ops::Range<f32> = 0.01..0.15;
    const SAMPLES: u8 = 24;
    let Ok(rig) = target.rig() else { return 1.0 };
    let (skeleton, hips) = (rig.skeleton(), rig.humanoid().bone(Role::Hips));
    let soles = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
    let soles: Vec<usize> = soles.filter_map(|role| rig.humanoid().get(role)).collect();
    let rest = skeleton.world_matrices(&skeleton.rest_pose());
    let lowest_lift = |clip: &Clip| {
        let clip = with_tracks(clip, tracks_by_name(clip, keyed_on, skeleton).0);
        let places_hips = |track: &Track| track.bone == hips && track.translation != Curve::default();
        let lift = |sample: u8| {
            let time = clip.duration * f32::from(sample) / f32::from(SAMPLES);
            let pose = skeleton.world_matrices(&clip.pose(skeleton, time));
            soles.iter().map(|&sole| pose[sole].w_axis.y - rest[sole].w_axis.y).fold(f32::MAX, f32::min)
        };
        clip.tracks.iter().any(places_hips).then(|| (0..SAMPLES).map(lift).fold(f32::MAX, f32::min))
    };
    let mut lifts: Vec<f32> = clips.iter().filter_map(lowest_lift).collect();
    lifts.sort_by(f32::total_cmp);
    let lift = lifts.get(lifts.len() / 2).map_or(0.0, |lift| lift / rest[hips].w_axis.y);
    if MISFIT.contains(&lift.abs()) { 1.0 / (1.0 + lift) } else { 1.0 }
}
