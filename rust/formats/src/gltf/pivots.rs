//! The nodes into which assimp splits an FBX joint, one for each of its pivots and pre-rotations. They hold the joint's
//! keys, and would pass for bones of their own.

use std::collections::BTreeMap;

use understudy_motion::{Bone, Clip, Error, Skeleton, Source, Track, Transform};

const MARK: &str = "_$AssimpFbx$_";

/// Puts each joint together again.
pub(super) fn fold(source: Source) -> Result<Source, Error> {
    let (skeleton, bones) = (&source.skeleton, source.skeleton.bones());
    let mut child_counts = vec![0; bones.len()];
    bones.iter().filter_map(|bone| bone.parent).for_each(|parent| child_counts[parent] += 1);
    let is_pivot = |bone: &usize| child_counts[*bone] == 1 && bones[*bone].name.contains(MARK);
    let kept: Vec<usize> = (0..bones.len()).filter(|bone| !is_pivot(bone)).collect();
    if kept.len() == bones.len() {
        return Ok(source);
    }

    // Each bone that is kept, and then the pivots above it.
    let chain =
        |&bone: &usize| std::iter::once(bone).chain(skeleton.lineage(bone).skip(1).take_while(is_pivot)).collect();
    let chains: Vec<Vec<usize>> = kept.iter().map(chain).collect();
    let new_index = |bone: usize| kept.binary_search(&bone).ok();
    let whole = |chain: &Vec<usize>| Bone {
        name: bones[chain[0]].name.clone(),
        parent: skeleton.lineage(chain[0]).nth(chain.len()).and_then(new_index),
        rest: joined(chain, |bone| bones[bone].rest),
    };
    let fold_pose = |pose: Vec<Transform>| chains.iter().map(|chain| joined(chain, |bone| pose[bone])).collect();
    let roles = source.declared_roles.iter().filter_map(|(&role, &bone)| Some((role, new_index(bone)?)));
    Ok(Source {
        skeleton: Skeleton::new(chains.iter().map(whole).collect(), skeleton.placement())?,
        bind_pose: source.bind_pose.map(fold_pose),
        skin: source.skin.renumbered(new_index),
        takes: source.takes.into_iter().map(|take| fold_take(take, bones, &chains)).collect(),
        declared_roles: roles.collect(),
        ..source
    })
}

fn joined(chain: &[usize], local: impl Fn(usize) -> Transform) -> Transform {
    chain.iter().fold(Transform::IDENTITY, |below, &bone| local(bone) * below)
}

fn fold_take(take: Clip, bones: &[Bone], chains: &[Vec<usize>]) -> Clip {
    let tracks: BTreeMap<usize, &Track> = take.tracks.iter().map(|track| (track.bone, track)).collect();
    let local = |bone: usize, time: f32| {
        let (rest, Some(track)) = (bones[bone].rest, tracks.get(&bone)) else { return bones[bone].rest };
        Transform {
            translation: track.translation.sample(time).unwrap_or(rest.translation),
            rotation: track.rotation.sample(time).unwrap_or(rest.rotation),
            scale: track.scale.sample(time).unwrap_or(rest.scale),
        }
    };
    let fold_chain = |(bone, chain): (usize, &Vec<usize>)| {
        let keyed = chain.iter().filter_map(|bone| tracks.get(bone));
        let mut times = keyed
            .flat_map(|it| [it.translation.times(), it.rotation.times(), it.scale.times()])
            .collect::<Vec<_>>()
            .concat();
        times.sort_by(f32::total_cmp);
        times.dedup();
        let mut track = Track { bone, ..Track::default() };
        for &time in &times {
            let Transform { translation, rotation, scale } = joined(chain, |bone| local(bone, time));
            track.translation.push(time, translation);
            track.rotation.push(time, rotation);
            track.scale.push(time, scale);
        }
        (!times.is_empty()).then_some(track)
    };
    let tracks = chains.iter().enumerate().filter_map(fold_chain).collect();
    Clip { tracks, ..take }
}
