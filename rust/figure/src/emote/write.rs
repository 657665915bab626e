//! Writing the form that both of the game's players show alike.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Emote;

impl Emote {
    /// Version 3, in radians, with linear keys. It is exact for an emote from [`Self::linear`].
    pub fn to_json(&self) -> Value {
        let mut moves: BTreeMap<i32, Value> = BTreeMap::new();
        for ((part, channel), keys) in &self.curves {
            for key in keys {
                let step = moves.entry(key.tick).or_insert_with(|| json!({"tick": key.tick, "easing": "linear"}));
                step[part.name()][channel.name()] = json!((f64::from(key.value) * 1e5).round() / 1e5 + 0.0);
            }
        }
        json!({
            "version": 3,
            "name": self.title,
            "author": self.author,
            "applyBendToOtherBones": true,
            "emote": {
                "beginTick": self.begin,
                "endTick": self.end,
                "stopTick": self.stop,
                "isLoop": self.loop_start.is_some(),
                "returnTick": self.loop_start.unwrap_or(1),
                "degrees": false,
                "easeBeforeKeyframe": true,
                "moves": moves.into_values().collect::<Vec<_>>(),
            },
        })
    }
}
