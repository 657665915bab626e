//! Loading in an engine that was built without some modules, as trimmed export templates are.
//!
//! The bindings look up every method of every class as they load, and panic if one is missing. Their lazy lookup cannot
//! be had with threads. So they get a stand-in for each method of a class that the engine lacks. Nothing calls one: it
//! would need an object of that class, and we call no static method of an optional class.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use godot::sys;

type Lookup = unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr;
type GetClassTag = unsafe extern "C" fn(sys::GDExtensionConstStringNamePtr) -> *mut std::ffi::c_void;
type GetMethodBind = unsafe extern "C" fn(
    sys::GDExtensionConstStringNamePtr,
    sys::GDExtensionConstStringNamePtr,
    sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr;
type AnyFunction = unsafe extern "C" fn();

const GET_METHOD_BIND: &CStr = c"classdb_get_method_bind";

/// The engine's own functions.
struct Engine {
    lookup: Lookup,
    get_class_tag: GetClassTag,
    get_method_bind: GetMethodBind,
}

static ENGINE: OnceLock<Engine> = OnceLock::new();

/// In place of the engine's `lookup`, one whose `classdb_get_method_bind` gives stand-ins.
///
/// # Safety
/// `lookup` is the one that Godot gave the entry point.
pub(crate) unsafe fn forgiving(
    lookup: sys::GDExtensionInterfaceGetProcAddress,
) -> sys::GDExtensionInterfaceGetProcAddress {
    let lookup = lookup?;
    // SAFETY: the engine's header gives the functions of these names these types.
    let engine = unsafe {
        Engine {
            lookup,
            get_class_tag: std::mem::transmute::<AnyFunction, GetClassTag>(lookup(c"classdb_get_class_tag".as_ptr())?),
            get_method_bind: std::mem::transmute::<AnyFunction, GetMethodBind>(lookup(GET_METHOD_BIND.as_ptr())?),
        }
    };
    ENGINE.get_or_init(|| engine);
    Some(forgiving_lookup)
}

unsafe extern "C" fn forgiving_lookup(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: the bindings pass a C string, and call what they get as the type that the header gives that name.
    unsafe {
        match CStr::from_ptr(name) == GET_METHOD_BIND {
            true => Some(std::mem::transmute::<GetMethodBind, AnyFunction>(get_method_bind_or_stand_in)),
            false => (ENGINE.get()?.lookup)(name),
        }
    }
}

unsafe extern "C" fn get_method_bind_or_stand_in(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    let Some(engine) = ENGINE.get() else { return std::ptr::null() };
    // SAFETY: the arguments are passed on as they came.
    unsafe {
        match (engine.get_class_tag)(class).is_null() {
            true => std::ptr::dangling(),
            false => (engine.get_method_bind)(class, method, hash),
        }
    }
}
