//! Writing the form that both of the game's players show alike.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Emote;

impl Emote {
    /// The most bytes that the mod sends to other players.
    pub const MAX_PACKET: usize = 32_767;

    /// Bytes, in the longest of the layouts that the mod sends.
    pub fn packet_size(&self) -> usize {
        const HEADINGS: usize = 700;
        const KEY: usize = 13;
        HEADINGS + KEY * self.key_count()
    }

    /// Version 3, in radians, with linear keys. It is exact for an emote from [`Self::linear`].
    pub fn to_json(&self) -> Value {
        let mut moves: BTreeMap<(i32, usize), Value> = BTreeMap::new();
        for ((part, channel), keys) in &self.curves {
            // A second key on one tick needs a second move.
            for (order, key) in
                keys.chunk_by(|one, next| one.tick == next.tick).flat_map(|same| same.iter().enumerate())
            {
                let step =
                    moves.entry((key.tick, order)).or_insert_with(|| json!({"tick": key.tick, "easing": "linear"}));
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
