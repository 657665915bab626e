//! Changes to files' import options, which can be undone.

use std::rc::Rc;

use godot::classes::{EditorInterface, Object};
use godot::prelude::*;
use rayon::prelude::*;

use crate::editor::import::{self, ImportSession};
use crate::engine::files;

/// What the editor's history calls.
#[derive(GodotClass)]
#[class(base = RefCounted, tool, no_init, internal)]
struct UnderstudyOptionWriter {
    session: Rc<ImportSession>,
}

#[godot_api]
impl UnderstudyOptionWriter {
    #[func]
    fn write(&self, path: GString, option: GString, value: Variant) {
        self.session.set_option(&path.to_string(), &option.to_string(), &value);
    }
}

/// A copy of one of a file's options; the default if it has no such option.
pub(super) fn option<T: FromGodot + Default>(path: &str, name: &str) -> T {
    import::options_of(path).and_then(|options| untyped(options.get(name)?).try_to().ok()).unwrap_or_default()
}

/// The inspector, or an edit by hand, may have given an array or a dictionary a type.
fn untyped(value: Variant) -> Variant {
    if let Ok(array) = value.try_to::<AnyArray>() {
        return array.iter_shared().collect::<VarArray>().to_variant();
    }
    let Ok(dictionary) = value.try_to::<AnyDictionary>() else { return value };
    let mut copy = VarDictionary::new();
    dictionary.iter_shared().for_each(|(key, item)| copy.set(&key, &item));
    copy.to_variant()
}

/// Changes the option `name` in each of `paths`, as one action. Undoing it leaves their other options alone.
pub(super) fn edit<'a, T: FromGodot + ToGodot + Default>(
    session: &Rc<ImportSession>,
    action: &str,
    paths: &'a [String],
    name: &str,
    change: impl Fn(&mut T),
) {
    let changed = |path: &'a String| {
        let (before, mut after): (T, T) = (option(path, name), option(path, name));
        change(&mut after);
        (path.as_str(), name.to_variant(), [before, after].map(|value| value.to_variant()))
    };
    commit(session, action, paths.iter().map(changed));
}

/// Gives one file these `options`, as one action.
pub(super) fn set(session: &Rc<ImportSession>, action: &str, path: &str, options: &VarDictionary) {
    let Some(before) = import::options_of(path) else { return };
    commit(
        session,
        action,
        options.iter_shared().map(|(name, after)| (path, name.clone(), [before.get_or_nil(&name), after])),
    );
}

/// Each change is a file, an option, and its values before and after.
fn commit<'a>(
    session: &Rc<ImportSession>,
    action: &str,
    changes: impl Iterator<Item = (&'a str, Variant, [Variant; 2])>,
) {
    let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() else { return };
    let writer = Gd::from_object(UnderstudyOptionWriter { session: session.clone() }).upcast::<Object>();
    history.create_action_ex(action).custom_context(&writer).mark_unsaved(false).done();
    for (path, name, [before, after]) in changes {
        history.add_do_method(&writer, "write", vslice![path, name, after]);
        history.add_undo_method(&writer, "write", vslice![path, name, before]);
    }
    history.commit_action();
}

/// A bone has one role, so an earlier correction that names it gives way.
pub(super) fn correct(roles: &mut VarDictionary, role: &Variant, bone: &Variant) {
    if let Some(earlier) = roles.find_key_by_value(bone).filter(|_| bone.booleanize()) {
        roles.remove(&earlier);
    }
    roles.set(role, bone);
}

/// Our other files in the folder of `path`: those that have all these `bones`, and how many have not.
pub(super) fn neighbours_with(path: &str, bones: &[String]) -> (Vec<String>, usize) {
    let mut others = files::list(&GString::from(path).get_base_dir().to_string());
    others.retain(|other| other != path && import::options_of(other).is_some());
    let on_disk: Vec<_> = others.iter().map(|other| files::on_disk(other)).collect();
    let has_them = |file: &std::path::PathBuf| {
        understudy_formats::read(file)
            .is_ok_and(|it| bones.iter().all(|bone| it.source.skeleton.find_loosely(bone).is_some()))
    };
    let alike: Vec<String> =
        others.par_iter().zip(&on_disk).filter(|it| has_them(it.1)).map(|it| it.0.clone()).collect();
    let unlike = others.len() - alike.len();
    (alike, unlike)
}
