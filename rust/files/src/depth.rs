//! A limit on nesting. The JSON5 parser recurses and has none, so a file of brackets would overflow the stack.

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Arrays and objects within one another. No real file has a tenth of this.
const MAX_DEPTH: usize = 128;

/// Skips any value, as [`IgnoredAny`] does, unless it nests too deep.
#[derive(Clone, Copy)]
pub(crate) struct DepthLimit {
    levels_left: usize,
}

impl DepthLimit {
    pub(crate) const OUTERMOST: Self = Self { levels_left: MAX_DEPTH };

    fn inner<E: Error>(self) -> Result<Self, E> {
        let inner = self.levels_left.checked_sub(1).map(|levels_left| Self { levels_left });
        inner.ok_or_else(|| E::custom(format_args!("it is nested more than {MAX_DEPTH} deep")))
    }
}

impl<'de> DeserializeSeed<'de> for DepthLimit {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E: Error>(self $(, _: $value)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for DepthLimit {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("any value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_str(&str), visit_f64(f64));
    accept!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while array.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while object.next_key::<IgnoredAny>()?.is_some() {
            object.next_value_seed(inner)?;
        }
        Ok(())
    }
}
