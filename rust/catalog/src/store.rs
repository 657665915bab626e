//! Sharing clips among the characters that can use them.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use understudy_motion::Clip;
use xxhash_rust::xxh3::Xxh3;

use crate::{Character, Target};

/// Stands for all that went into a clip: two clips with one id are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId(u128);

/// A clip that is keyed on its target's skeleton. It never changes.
#[derive(Debug)]
pub struct StoredClip {
    pub id: ClipId,
    pub target: Arc<Target>,
    pub clip: Clip,
}

/// Remembers targets and clips for as long as somebody holds them. Any thread may use it.
#[derive(Default)]
pub struct ClipStore {
    targets: Shared<u64, Target>,
    clips: Shared<ClipId, StoredClip>,
}

impl ClipStore {
    pub fn target(&self, character: Character) -> Arc<Target> {
        let target = Target::new(character);
        self.targets.share(target.fingerprint, target)
    }

    /// The clip for `target` that `inputs` stand for. `make` runs only if nobody holds it, and may use the store.
    pub fn clip<E>(
        &self,
        target: &Arc<Target>,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Clip, E>,
    ) -> Result<Arc<StoredClip>, E> {
        let mut hasher = Xxh3::new();
        (target.fingerprint, inputs).hash(&mut hasher);
        let id = ClipId(hasher.digest128());
        match self.clips.get(&id) {
            Some(stored) => Ok(stored),
            None => Ok(self.clips.share(id, StoredClip { id, target: target.clone(), clip: make()? })),
        }
    }
}

/// Values by key, for as long as somebody holds them.
pub struct Shared<K, T>(Mutex<HashMap<K, Weak<T>>>);

impl<K, T> Default for Shared<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T> Shared<K, T> {
    pub fn get(&self, key: &K) -> Option<Arc<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key)?.upgrade()
    }

    /// `value`, unless another was shared under that key first.
    pub fn share(&self, key: K, value: T) -> Arc<T> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let value = Arc::new(value);
            insert_weeding(&mut all, key, Arc::downgrade(&value), |_, held| held.strong_count() > 0);
            value
        })
    }
}

/// Adds to a map whose entries may die unnoticed. Dropping those only when it is full keeps the mean cost constant.
pub fn insert_weeding<K: Eq + Hash, V, S: BuildHasher>(
    map: &mut HashMap<K, V, S>,
    key: K,
    value: V,
    is_alive: impl Fn(&K, &V) -> bool,
) {
    if map.len() == map.capacity() {
        map.retain(|key, value| is_alive(key, value));
        map.reserve(map.len());
    }
    map.insert(key, value);
}

#[cfg(test)]
mod tests {
    use understudy_motion::{Skeleton, Transform};

    use super::*;

    fn character(path: &str) -> Character {
        Character { path: path.into(), ..Character::bare(Skeleton::new(Vec::new(), Transform::IDENTITY).unwrap()) }
    }

    fn stored(store: &ClipStore, path: &str, inputs: &str, name: &str) -> Arc<StoredClip> {
        let make = || Ok::<_, ()>(Clip::new(name, 1.0, 30.0, Vec::new()));
        store.clip(&store.target(character(path)), inputs, make).unwrap()
    }

    #[test]
    fn a_clip_is_made_once_for_each_target_and_inputs_while_it_is_held() {
        let store = ClipStore::default();
        let first = stored(&store, "A", "walk", "first");
        assert!(Arc::ptr_eq(&first, &stored(&store, "A", "walk", "second")));
        assert_eq!(stored(&store, "B", "walk", "second").clip.name, "second");
        assert_eq!(stored(&store, "A", "run", "second").clip.name, "second");
        let id = first.id;
        drop(first);
        let again = stored(&store, "A", "walk", "third");
        assert_eq!((again.clip.name.as_str(), again.id), ("third", id));
    }

    #[test]
    fn threads_share_one_clip() {
        let store = ClipStore::default();
        let [one, other] = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| stored(&store, "A", "walk", "Walk"))).map(|thread| thread.join().unwrap())
        });
        assert!(Arc::ptr_eq(&one, &other));
    }

    #[test]
    fn what_nobody_holds_takes_no_room() {
        let store = ClipStore::default();
        (0..10_000).for_each(|number| drop(stored(&store, "A", &number.to_string(), "")));
        assert!(store.clips.0.lock().unwrap().capacity() < 16);
    }
}
