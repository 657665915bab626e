//! Reading and sampling Emotecraft files.

use std::f32::consts::{PI, TAU};

use understudy_figure::{Channel, Emote, EmoteError, Part, Pose};

fn fixture(name: &str) -> Emote {
    let path = understudy_fixtures::repository_root().join(format!("fixtures/emotes/{name}.emote.json"));
    Emote::parse(&std::fs::read(path).unwrap()).unwrap()
}

fn parse(heading: &str, emote: &str) -> Result<Emote, EmoteError> {
    Emote::parse(format!("{{{heading} \"emote\": {{{emote}}}}}").as_bytes())
}

#[test]
fn the_torso_is_the_whole_body_before_version_3() {
    let moves = r#""endTick": 4, "moves": [{"tick": 2, "torso": {"yaw": 90}}]"#;
    for (heading, part) in [("", Part::Body), (r#""version": 2,"#, Part::Body), (r#""version": 3,"#, Part::Torso)] {
        let mut wanted = Pose::default();
        wanted[(part, Channel::Yaw)] = PI / 2.0;
        assert_eq!(parse(heading, moves).unwrap().sample(2.0), wanted, "{heading}");
    }
}

#[test]
fn a_part_may_be_spelt_as_the_current_player_does() {
    let [camel, snake] = ["rightArm", "right_arm"]
        .map(|name| parse("", &format!(r#""endTick": 4, "moves": [{{"tick": 2, "{name}": {{"yaw": 9}}}}]"#)).unwrap());
    assert_eq!((camel.key_count(), &camel), (1, &snake));
}

#[test]
fn a_loop_repeats_and_a_one_shot_returns_to_rest() {
    let (march, handstand) = (fixture("march"), fixture("handstand"));
    assert_eq!(march.sample(2.5), march.sample(2.5 + 80.0));
    assert_ne!(march.sample(2.5), march.sample(6.5));
    assert_ne!(handstand.sample(5.0), Pose::default());
    assert_eq!(handstand.sample(8.0), Pose::default());
}

#[test]
fn mistakes_are_named() {
    for (heading, emote, cause) in [
        ("", r#""moves": []"#, "\"endTick\" is missing"),
        ("", r#""endTick": 4"#, "\"moves\" is missing"),
        ("", r#""endTick": 100000, "moves": []"#, "the limit is 72000"),
        (r#""version": 4,"#, r#""endTick": 4, "moves": []"#, "version 4"),
        ("", r#""endTick": 4, "isLoop": true, "returnTick": 9, "moves": []"#, "\"returnTick\" is 9"),
        ("", r#""endTick": 4, "moves": [{"tick": 1}, {"tick": 2, "head": {"yaw": "1,5"}}]"#, "in move 2, \"yaw\" is"),
    ] {
        let error = parse(heading, emote).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn real_emotes_load_and_sample_as_in_the_game() {
    let Some(shared) = xtask::shared() else { return };
    let samples = shared.join("emotes/samples");
    let files = [&samples, &samples.join("probes")].map(|folder| folder.read_dir().unwrap()).into_iter().flatten();
    let files = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "json"));
    let (mut loaded, mut compared) = (0, 0);
    for path in files {
        let emote = Emote::parse(&std::fs::read(&path).unwrap()).unwrap();
        loaded += 1;
        let expected = samples.join("expected").join(path.file_name().unwrap()).with_extension("csv");
        let Ok(table) = std::fs::read_to_string(expected) else { continue };
        compared += 1;
        for row in table.lines().skip(1) {
            let [tick, part, channel, value] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
            // Capes and held items are no part of the figure.
            let Some(part) = Part::ALL.into_iter().find(|known| known.name() == part) else {
                assert!(part == "cape" || part.ends_with("Item"), "{row}");
                continue;
            };
            let channel = Channel::ALL.into_iter().find(|known| known.name() == channel).unwrap();
            let miss = emote.sample(tick.parse().unwrap())[(part, channel)] - value.parse::<f32>().unwrap();
            let miss = if channel.is_angle() { miss - (miss / TAU).round() * TAU } else { miss };
            assert!(miss.abs() < 1e-4, "{}: {row} is missed by {miss}", path.display());
        }
    }
    assert_eq!((loaded, compared), (35, 14));
}
