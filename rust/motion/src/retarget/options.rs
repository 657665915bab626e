//! The options of retargeting, and the one table from which the Import dock, sidecars and the command line take them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Segment, Split, limits};

/// What becomes of a clip's travel along the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RootMotion {
    /// Travel is removed. Sway, height and turning stay.
    #[default]
    InPlace,
    /// Travel and turning move to the target's root bone.
    RootBone,
    /// Travel stays on the hips.
    Keep,
}

impl RootMotion {
    /// As settings and flags spell the modes, in the order above.
    pub const NAMES: [&str; 3] = ["in_place", "root_bone", "keep"];

    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for RootMotion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose("root motion", name, Self::NAMES, [Self::InPlace, Self::RootBone, Self::Keep])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LoopMode {
    /// Decided from the clip's name and from how well its ends match.
    #[default]
    Auto,
    Linear,
    None,
    /// The best single cycle inside the take, as a loop. [`Performer::parts`](crate::Performer::parts) finds it.
    Cycle,
}

impl LoopMode {
    /// As options and flags spell the modes, in the order above.
    pub const NAMES: [&str; 4] = ["auto", "linear", "none", "cycle"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for LoopMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose("the loop mode", name, Self::NAMES, [Self::Auto, Self::Linear, Self::None, Self::Cycle])
    }
}

fn choose<T: Copy, const N: usize>(what: &str, name: &str, names: [&str; N], values: [T; N]) -> Result<T, Error> {
    let chosen = names.iter().position(|&known| known == name).map(|index| values[index]);
    chosen.ok_or_else(|| Error::BadOption(format!("{what} is \"{name}\", not one of {}", names.join(", "))))
}

/// How a take is retargeted. Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    pub root_motion: RootMotion,
    pub loop_mode: LoopMode,
    /// Seconds cut from the start of the take.
    pub trim_start: f32,
    /// Seconds cut from its end.
    pub trim_end: f32,
    /// None keeps the source's.
    pub frame_rate: Option<f32>,
    pub mirror: bool,
    /// Seconds over which jitter is smoothed away; 0 for none.
    pub smoothing: f32,
    /// Hold the feet wherever the source's are down.
    pub foot_contacts: bool,
    /// Bring the hands together, or to the floor, wherever the source's are.
    pub hand_contacts: bool,
    /// Keep the skin out of the floor and the body, and touching wherever the source's does.
    pub body_contacts: bool,
    /// What the thickness of the trunk, the head and the legs is multiplied by, for the arms to go round.
    pub body_clearance: f32,
    /// Metres by which dropping keys may move any point of the body.
    pub max_error: f32,
    /// Source bones outside the body, such as a weapon's, and the target bone that each is to drive.
    pub props: BTreeMap<String, String>,
    /// Each gives a clip, in place of the whole take.
    pub segments: Vec<Segment>,
    /// Counts only while there are no segments.
    pub split: Split,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            root_motion: RootMotion::default(),
            loop_mode: LoopMode::default(),
            trim_start: 0.0,
            trim_end: 0.0,
            frame_rate: None,
            mirror: false,
            smoothing: 0.0,
            foot_contacts: true,
            hand_contacts: true,
            body_contacts: true,
            body_clearance: 1.0,
            max_error: 0.001,
            props: BTreeMap::new(),
            segments: Vec::new(),
            split: Split::None,
        }
    }
}

impl Options {
    pub(crate) fn check(&self, take_duration: f32) -> Result<(), Error> {
        for ClipOption { name, field, .. } in ClipOption::ALL {
            if let OptionField::Number(NumberField { get, allowed, unit, .. }) = field
                && let Some(value) = get(self).filter(|value| !allowed.contains(value))
            {
                let (least, most, unit) = (allowed.start(), allowed.end(), unit.symbol());
                return Err(Error::BadOption(format!("{name} is {value}, outside {least} to {most} {unit}")));
            }
        }
        let trimmed = self.trim_start + self.trim_end;
        if trimmed > 0.0 && trimmed >= take_duration {
            return Err(Error::BadOption(format!(
                "trimming {trimmed} s leaves nothing of a {take_duration:.2} s take"
            )));
        }
        Ok(())
    }
}

/// One field of [`Options`], as users see it.
pub struct ClipOption {
    /// In the Import dock and in sidecars. Users store it, so it never changes.
    pub name: &'static str,
    /// On the command line, without `--`. That of a switch that is on by default starts with `no-`.
    pub flag: &'static str,
    /// Without the last full stop. A switch's starts with a verb, so that "Do not" can go before it.
    pub help: &'static str,
    pub field: OptionField,
}

/// The kind of an option, and the way to its value. Its default is that of [`Options`].
pub enum OptionField {
    Switch(fn(&mut Options) -> &mut bool),
    Number(NumberField),
    Choice {
        names: &'static [&'static str],
        get: fn(&Options) -> &'static str,
        set: fn(&mut Options, &str) -> Result<(), Error>,
    },
    /// From a source's bone to a target's.
    BonePairs(fn(&mut Options) -> &mut BTreeMap<String, String>),
    Segments(fn(&mut Options) -> &mut Vec<Segment>),
}

/// All its numbers are in `unit`, which need not be that of the field.
pub struct NumberField {
    pub unit: Unit,
    pub allowed: RangeInclusive<f32>,
    /// A slider runs from 0 to here, in steps of `step`.
    pub slider_end: f32,
    pub step: f32,
    /// None if the option is not set.
    pub get: fn(&Options) -> Option<f32>,
    pub set: fn(&mut Options, f32),
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    FramesPerSecond,
    Millimetres,
    Percent,
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Seconds => "s",
            Self::FramesPerSecond => "fps",
            Self::Millimetres => "mm",
            Self::Percent => "%",
        }
    }
}

impl ClipOption {
    /// In the order in which they are shown.
    pub const ALL: &[Self] = &[
        Self {
            name: "root_motion",
            flag: "root-motion",
            help: "What becomes of travel along the floor. `in_place` removes it, `root_bone` moves it and the turning \
                   to the root bone, and `keep` leaves it on the hips",
            field: OptionField::Choice {
                names: &RootMotion::NAMES,
                get: |options| options.root_motion.name(),
                set: |options, name| name.parse().map(|mode| options.root_motion = mode),
            },
        },
        Self {
            name: "loop_mode",
            flag: "loop",
            help: "`linear` closes the clip as a loop, and `none` does not. `auto` decides from the name \
                   and from how well the ends match. `cycle` finds the best single cycle inside a take that repeats",
            field: OptionField::Choice {
                names: &LoopMode::NAMES,
                get: |options| options.loop_mode.name(),
                set: |options, name| name.parse().map(|mode| options.loop_mode = mode),
            },
        },
        Self {
            name: "trim_start",
            flag: "trim-start",
            help: "Seconds to cut from the start of each take",
            field: OptionField::Number(NumberField {
                unit: Unit::Seconds,
                allowed: 0.0..=limits::DURATION,
                slider_end: 10.0,
                step: 0.001,
                get: |options| Some(options.trim_start),
                set: |options, seconds| options.trim_start = seconds,
            }),
        },
        Self {
            name: "trim_end",
            flag: "trim-end",
            help: "Seconds to cut from the end of each take",
            field: OptionField::Number(NumberField {
                unit: Unit::Seconds,
                allowed: 0.0..=limits::DURATION,
                slider_end: 10.0,
                step: 0.001,
                get: |options| Some(options.trim_end),
                set: |options, seconds| options.trim_end = seconds,
            }),
        },
        Self {
            name: "segments",
            flag: "segment",
            help: "Named ranges of the take, in seconds. Each gives a clip, and may have its own loop, root motion and mirror",
            field: OptionField::Segments(|options| &mut options.segments),
        },
        Self {
            name: "split",
            flag: "split",
            help: "`auto` makes a clip of each move between two pauses, unless there are segments",
            field: OptionField::Choice {
                names: &["none", "auto"],
                get: |options| if options.split == Split::Auto { "auto" } else { "none" },
                set: |options, name| {
                    choose("split", name, ["none", "auto"], [Split::None, Split::Auto]).map(|it| options.split = it)
                },
            },
        },
        Self {
            name: "frame_rate",
            flag: "fps",
            help: "Frames a second at which the take is sampled; by default, the source's",
            field: OptionField::Number(NumberField {
                unit: Unit::FramesPerSecond,
                allowed: 1.0..=limits::FRAME_RATE,
                slider_end: 120.0,
                step: 1.0,
                get: |options| options.frame_rate,
                set: |options, rate| options.frame_rate = Some(rate),
            }),
        },
        Self {
            name: "mirror",
            flag: "mirror",
            help: "Swap left and right",
            field: OptionField::Switch(|options| &mut options.mirror),
        },
        Self {
            name: "smoothing",
            flag: "smoothing",
            help: "Seconds over which jitter is smoothed away; 0.05 suits most motion capture",
            field: OptionField::Number(NumberField {
                unit: Unit::Seconds,
                allowed: 0.0..=1.0,
                slider_end: 1.0,
                step: 0.01,
                get: |options| Some(options.smoothing),
                set: |options, seconds| options.smoothing = seconds,
            }),
        },
        Self {
            name: "foot_contacts",
            flag: "no-foot-contacts",
            help: "Hold the feet wherever the source's are planted",
            field: OptionField::Switch(|options| &mut options.foot_contacts),
        },
        Self {
            name: "hand_contacts",
            flag: "no-hand-contacts",
            help: "Bring the hands together, or to the floor, wherever the source's touch",
            field: OptionField::Switch(|options| &mut options.hand_contacts),
        },
        Self {
            name: "body_contacts",
            flag: "no-body-contacts",
            help: "Keep the skin out of the floor and the body, and touching wherever the source's does",
            field: OptionField::Switch(|options| &mut options.body_contacts),
        },
        Self {
            name: "body_clearance",
            flag: "body-clearance",
            help: "How thick the arms take the body to be, in percent of what was measured: more for armour that is not \
                   skinned, less for fur",
            field: OptionField::Number(NumberField {
                unit: Unit::Percent,
                allowed: 0.0..=300.0,
                slider_end: 200.0,
                step: 1.0,
                get: |options| Some(options.body_clearance * 100.0),
                set: |options, percent| options.body_clearance = percent / 100.0,
            }),
        },
        Self {
            name: "max_error_mm",
            flag: "max-error",
            help: "Millimetres by which dropping keys may move any point of the body",
            field: OptionField::Number(NumberField {
                unit: Unit::Millimetres,
                allowed: 0.0..=1000.0,
                slider_end: 10.0,
                step: 0.1,
                get: |options| Some(options.max_error * 1000.0),
                set: |options, millimetres| options.max_error = millimetres / 1000.0,
            }),
        },
        Self {
            name: "props",
            flag: "prop",
            help: "Source bones outside the body, such as a weapon's, and the target's bone that each is to drive",
            field: OptionField::BonePairs(|options| &mut options.props),
        },
    ];
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The defaults, with this one option changed. A value that is set must be the one that is read back.
    fn changed_by(option: &ClipOption) -> Options {
        let mut options = Options::default();
        match &option.field {
            OptionField::Switch(field) => *field(&mut options) ^= true,
            OptionField::Number(NumberField { get, set, slider_end, .. }) => {
                set(&mut options, *slider_end);
                assert_eq!(get(&options), Some(*slider_end), "{}", option.name);
            }
            OptionField::Choice { names, get, set } => {
                for name in *names {
                    set(&mut options, name).unwrap();
                    assert_eq!(get(&options), *name);
                }
            }
            OptionField::BonePairs(field) => field(&mut options).extend([("a".into(), "b".into())]),
            OptionField::Segments(field) => field(&mut options).push(Segment::default()),
        }
        options
    }

    #[test]
    fn each_option_sets_a_field_of_its_own() {
        let mut seen = vec![Options::default()];
        for option in ClipOption::ALL {
            let options = changed_by(option);
            assert!(!seen.contains(&options), "{}", option.name);
            seen.push(options);
        }
    }

    #[test]
    fn a_number_out_of_range_is_refused_by_name() {
        for ClipOption { name, field, .. } in ClipOption::ALL {
            let OptionField::Number(NumberField { set, allowed, .. }) = field else { continue };
            for value in [-1.0, allowed.end() * 2.0, f32::NAN] {
                let mut options = Options::default();
                set(&mut options, value);
                assert!(options.check(10.0).is_err_and(|error| error.to_string().starts_with(name)), "{name}");
            }
        }
    }
}
