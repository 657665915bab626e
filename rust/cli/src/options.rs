//! The flags that match the Import dock's options.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use understudy_formats::SourceReader;
use understudy_motion::{ClipOption, OptionField, Options, Role, Segment, Unit};

#[derive(clap::Args)]
#[command(next_help_heading = "Source rig")]
pub(crate) struct RigOptions {
    /// Give a role to one of the source's bones, as in LeftHand=wrist.L; with no bone, to none. May be repeated
    #[arg(long = "role", value_name = "ROLE=BONE", value_parser = pair::<Role>)]
    roles: Vec<(Role, String)>,
    /// A file of the same rig, from which to take the rest pose
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
}

impl RigOptions {
    pub(crate) fn to_reader(&self) -> SourceReader {
        let mut reader = SourceReader::default();
        reader.roles.extend(self.roles.iter().cloned());
        reader.reference.clone_from(&self.reference);
        reader
    }
}

/// Reads `KEY=BONE`.
pub(crate) fn pair<Key: FromStr<Err: Into<anyhow::Error>>>(text: &str) -> anyhow::Result<(Key, String)> {
    let (key, bone) = text.split_once('=').context("it needs two names with = between them")?;
    Ok((key.trim().parse().map_err(Into::into)?, bone.trim().into()))
}

/// A flag for each of [`ClipOption::ALL`].
pub(crate) struct ClipOptions(Options);

impl ClipOptions {
    pub(crate) fn to_options(&self) -> Options {
        self.0.clone()
    }
}

fn flag_for(&ClipOption { name, flag, help, ref field }: &ClipOption) -> Arg {
    let mut defaults = Options::default();
    let arg = Arg::new(name).long(flag).help(help);
    match field {
        OptionField::Switch(field) if *field(&mut defaults) => {
            let (initial, rest) = help.split_at(1);
            let help = format!("Do not {}{rest}", initial.to_lowercase());
            arg.help(help).action(ArgAction::SetFalse)
        }
        OptionField::Switch(_) => arg.action(ArgAction::SetTrue),
        OptionField::Number(number) => {
            let unit = match number.unit {
                Unit::Seconds => "SECONDS",
                Unit::FramesPerSecond => "FPS",
                Unit::Millimetres => "MM",
                Unit::Percent => "PERCENT",
            };
            let help = (number.get)(&defaults).map_or(help.into(), |default| format!("{help} [default: {default}]"));
            arg.help(help).value_name(unit).value_parser(value_parser!(f32))
        }
        OptionField::Choice { names: ["none", only], .. } => arg
            .help(help.replace(&format!("`{only}` makes"), "Make"))
            .action(ArgAction::Set)
            .num_args(0)
            .default_missing_value(only),
        OptionField::Segments(_) => {
            let help = format!("{help}, as in Wave=1.5:4,loop=none,root_motion=keep,mirror. May be repeated");
            arg.help(help).value_name("NAME=START:END").value_parser(Segment::from_str).action(ArgAction::Append)
        }
        OptionField::Choice { names, get, .. } => {
            arg.value_name("MODE").value_parser(PossibleValuesParser::new(*names)).default_value(get(&defaults))
        }
        OptionField::BonePairs(_) => {
            let help = format!("{help}. May be repeated");
            arg.help(help).value_name("SOURCE=TARGET").value_parser(pair::<String>).action(ArgAction::Append)
        }
    }
}

impl clap::Args for ClipOptions {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("Clip options").args(ClipOption::ALL.iter().map(flag_for))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ClipOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self(Options::default());
        options.update_from_arg_matches(matches).map(|()| options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let Self(options) = self;
        for ClipOption { name, field, .. } in ClipOption::ALL {
            match field {
                OptionField::Switch(field) => *field(options) = matches.get_flag(name),
                OptionField::Number(number) => {
                    if let Some(&value) = matches.get_one(name) {
                        (number.set)(options, value);
                    }
                }
                OptionField::Choice { set, .. } => {
                    if let Some(choice) = matches.get_one::<String>(name) {
                        set(options, choice).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
                    }
                }
                OptionField::Segments(field) => {
                    field(options).extend(matches.get_many(name).into_iter().flatten().cloned())
                }
                OptionField::BonePairs(field) => {
                    field(options).extend(matches.get_many::<(String, String)>(name).into_iter().flatten().cloned());
                }
            }
        }
        Ok(())
    }
}
