//! Which of a character file's nodes Godot makes bones of, and what it calls them. A pack's tracks find their bones by
//! path and name, so a pack has to come out of the importer as the character does.

use std::collections::{BTreeMap, HashMap, HashSet};

use understudy_motion::{Role, Skeleton, Skin, Transform};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Importer {
    Gltf,
    Fbx,
}

/// A character file. Numbers are indices into `nodes`.
pub(crate) struct Model {
    pub importer: Importer,
    /// With the rests that Godot gives them.
    pub nodes: Skeleton,
    /// By node, the local transform that it has when the scene opens.
    pub opening_pose: Vec<Transform>,
    /// Likewise, when the skin was bound.
    pub bind_pose: Option<Vec<Transform>>,
    pub skin: Skin,
    pub has_mesh: Vec<bool>,
    /// The names of each node's.
    pub blend_shapes: Vec<(usize, Vec<String>)>,
    /// The nodes as the file lists them, which decides who keeps a name.
    pub file_order: Vec<usize>,
    /// Each skin's joints.
    pub skins: Vec<Vec<usize>>,
    /// The node that becomes the scene's root, if Godot is not to add one.
    pub scene_root: Option<usize>,
    pub roles: BTreeMap<Role, usize>,
}

impl Model {
    /// The bones of each `Skeleton3D`, parents first. Skins that touch or have one parent share a skeleton.
    pub(super) fn skeletons(&self) -> Vec<Vec<usize>> {
        let nodes = self.nodes.bones();
        let mut is_bone = vec![false; nodes.len()];
        for joints in &self.skins {
            let holder = self.holder_of(joints);
            for &joint in joints {
                self.nodes
                    .lineage(joint)
                    .take_while(|&node| Some(node) != holder)
                    .for_each(|node| is_bone[node] = true);
            }
        }
        // Whatever lies between two bones is a bone.
        for bone in 0..nodes.len() {
            let between: Vec<usize> = self.nodes.lineage(bone).skip(1).take_while(|&node| !is_bone[node]).collect();
            if is_bone[bone] && between.last().is_some_and(|&node| nodes[node].parent.is_some()) {
                between.into_iter().for_each(|node| is_bone[node] = true);
            }
        }
        let mut by_holder: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
        for bone in (0..nodes.len()).filter(|&node| is_bone[node]) {
            by_holder.entry(self.nodes.lineage(bone).find(|&node| !is_bone[node])).or_default().push(bone);
        }
        by_holder.into_values().collect()
    }

    /// The lowest node that is above all of `joints`.
    fn holder_of(&self, joints: &[usize]) -> Option<usize> {
        let mut common: Vec<usize> = self.nodes.lineage(*joints.first()?).skip(1).collect();
        for &joint in joints {
            let meeting = self.nodes.lineage(joint).skip(1).find_map(|node| common.iter().position(|&it| it == node));
            common.drain(..meeting?);
        }
        common.first().copied()
    }

    /// By node, a name that Godot turns into the one that it gives that node here. `own` is one of the `skeletons`.
    pub(super) fn names(&self, skeletons: &[Vec<usize>], own: &[usize]) -> Vec<String> {
        let mut names: Vec<String> = self.nodes.bones().iter().map(|node| node.name.clone()).collect();
        let bones: HashSet<usize> = skeletons.iter().flatten().copied().collect();
        let mut taken = Taken::default();
        let name_others = |names: &mut [String], taken: &mut Taken| {
            for &node in self.file_order.iter().filter(|node| !bones.contains(node)) {
                let unnamed = if self.has_mesh[node] { "Mesh" } else { "Node" };
                names[node] = taken.claim(&names[node], unnamed, "", ".:@/\"%");
            }
        };
        let name_bones = |names: &mut [String], taken: &mut Taken| {
            self.depth_first(own)
                .into_iter()
                .for_each(|bone| names[bone] = taken.claim(&names[bone], "bone", "_", ":/"));
        };
        if self.importer == Importer::Gltf {
            name_others(&mut names, &mut taken);
            name_bones(&mut names, &mut taken);
        } else {
            name_bones(&mut names, &mut taken);
            name_others(&mut names, &mut taken);
        }
        names
    }

    fn depth_first(&self, bones: &[usize]) -> Vec<usize> {
        let places: HashMap<usize, usize> = self.file_order.iter().copied().zip(0..).collect();
        let mut bones = bones.to_vec();
        bones.sort_by_cached_key(|&bone| {
            let mut path: Vec<usize> = self.nodes.lineage(bone).map(|node| places[&node]).collect();
            path.reverse();
            path
        });
        bones
    }
}

/// Names in use, as Godot spells them, and the number last tried for each.
#[derive(Default)]
struct Taken(HashMap<String, usize>);

impl Taken {
    /// `name`, numbered from 2 if need be. Godot writes the `forbidden` marks as underscores.
    fn claim(&mut self, name: &str, unnamed: &str, separator: &str, forbidden: &str) -> String {
        let name = if name.is_empty() { unnamed } else { name };
        let spelt = name.replace(|letter| forbidden.contains(letter), "_");
        let suffix = |number: usize| if number > 1 { format!("{separator}{number}") } else { String::new() };
        let mut number = self.0.get(&spelt).copied().unwrap_or(1);
        while self.0.contains_key(&(spelt.clone() + &suffix(number))) {
            number += 1;
        }
        self.0.insert(spelt.clone() + &suffix(number), 1);
        self.0.insert(spelt, number);
        name.to_owned() + &suffix(number)
    }
}
