use std::marker::PhantomData;

use godot::prelude::*;

/// A reference to a node that the game may free at any time. It then reads as None.
pub(crate) struct Link<T>(Option<InstanceId>, PhantomData<fn() -> T>);

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<T: GodotClass> Link<T> {
    pub(crate) fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id_unchecked), PhantomData)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.0.is_some_and(InstanceId::lookup_validity)
    }

    pub(crate) fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }
}
