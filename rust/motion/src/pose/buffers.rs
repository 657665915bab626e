//! The two kinds of pose. Both are slices by bone, and are distinct types so that one cannot be taken for the other.

use std::ops::{Deref, DerefMut};

use crate::transform::Rigid;
use crate::{Skeleton, Transform};

macro_rules! pose {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name<T = Rigid>(pub(super) Vec<T>);

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self(Vec::new())
            }
        }

        impl<T> FromIterator<T> for $name<T> {
            fn from_iter<I: IntoIterator<Item = T>>(bones: I) -> Self {
                Self(bones.into_iter().collect())
            }
        }

        impl<T> Deref for $name<T> {
            type Target = [T];

            fn deref(&self) -> &[T] {
                &self.0
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut [T] {
                &mut self.0
            }
        }
    };
}

pose! {
    /// Each bone relative to its parent.
    LocalPose
}

pose! {
    /// Each bone relative to the character: the space in which the skeleton's top bones are placed.
    ModelPose
}

impl LocalPose<Transform> {
    pub fn at_rest(skeleton: &Skeleton) -> Self {
        Self(skeleton.rest_pose())
    }
}
