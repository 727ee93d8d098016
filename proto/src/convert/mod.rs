//! Conversions between the domain's types and the API's messages.
//!
//! Most pairs have the same fields, and [`messages!`] converts them one by one. It names every field of both types, so
//! a field that is added to only one of them does not compile.

mod change_sets;
mod corrections;
mod enums;
mod quality;
mod results;
mod submission;
pub mod work;

use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::roles::AriaRole;
use std::collections::{BTreeMap, BTreeSet};
use tonic::Status;

/// A domain type that is sent over the API as the wire type `W`.
pub trait Convert<W>: Sized {
    fn to_wire(self) -> W;

    /// Converts from the wire type. An enum value that this version does not know is an error, and is never read as a
    /// default.
    fn from_wire(wire: W) -> Result<Self, Status>;
}

/// Converts each struct to the message that has the same fields.
macro_rules! messages {
    ($($domain:ident = $wire:ident { $($field:ident),* $(,)? })*) => {$(
        impl Convert<v1::$wire> for $domain {
            fn to_wire(self) -> v1::$wire {
                let Self { $($field),* } = self;
                v1::$wire { $($field: $field.to_wire()),* }
            }

            fn from_wire(v1::$wire { $($field),* }: v1::$wire) -> Result<Self, tonic::Status> {
                Ok(Self { $($field: Convert::from_wire($field)?),* })
            }
        }

        $crate::convert::required!($domain = $wire);
    )*};
}

/// Converts a field that the domain requires but protobuf lets be absent, as it does any field that holds a message. An
/// absent field is read as an empty message.
macro_rules! required {
    ($domain:ident = $wire:ident) => {
        impl Convert<Option<v1::$wire>> for $domain {
            fn to_wire(self) -> Option<v1::$wire> {
                Some(self.to_wire())
            }

            fn from_wire(wire: Option<v1::$wire>) -> Result<Self, tonic::Status> {
                Self::from_wire(wire.unwrap_or_default())
            }
        }
    };
}

/// Converts each list to the message whose only field it is.
macro_rules! lists {
    ($($item:ident = $wire:ident.$field:ident,)*) => {$(
        impl Convert<v1::$wire> for Vec<$item> {
            fn to_wire(self) -> v1::$wire {
                v1::$wire { $field: self.to_wire() }
            }

            fn from_wire(wire: v1::$wire) -> Result<Self, tonic::Status> {
                Self::from_wire(wire.$field)
            }
        }
    )*};
}

use {lists, messages, required};

/// Converts each scalar type whose conversion cannot fail in either direction.
macro_rules! scalars {
    ($($domain:ty = $wire:ty: $to:expr, $from:expr;)*) => {$(
        impl Convert<$wire> for $domain {
            fn to_wire(self) -> $wire {
                $to(self)
            }

            fn from_wire(wire: $wire) -> Result<Self, Status> {
                Ok($from(wire))
            }
        }
    )*};
}

scalars! {
    bool = bool: From::from, From::from;
    u32 = u32: From::from, From::from;
    u64 = u64: From::from, From::from;
    i64 = i64: From::from, From::from;
    f64 = f64: From::from, From::from;
    usize = u32: |count: usize| count as u32, |count: u32| count as usize;
    String = String: From::from, From::from;
    Box<str> = String: From::from, From::from;
    AriaRole = String: From::from, From::from;
    RunId = String: |id: RunId| id.to_string(), From::from;
    TestId = String: |id: TestId| id.to_string(), From::from;
    AttemptId = String: |id: AttemptId| id.to_string(), From::from;
}

impl<T: Convert<W>, W> Convert<Option<W>> for Option<T> {
    fn to_wire(self) -> Option<W> {
        self.map(T::to_wire)
    }

    fn from_wire(wire: Option<W>) -> Result<Self, Status> {
        wire.map(T::from_wire).transpose()
    }
}

impl<T: Convert<W>, W> Convert<Vec<W>> for Vec<T> {
    fn to_wire(self) -> Vec<W> {
        self.into_iter().map(T::to_wire).collect()
    }

    fn from_wire(wire: Vec<W>) -> Result<Self, Status> {
        wire.into_iter().map(T::from_wire).collect()
    }
}

impl<T: Convert<W> + Ord, W> Convert<Vec<W>> for BTreeSet<T> {
    fn to_wire(self) -> Vec<W> {
        self.into_iter().map(T::to_wire).collect()
    }

    fn from_wire(wire: Vec<W>) -> Result<Self, Status> {
        wire.into_iter().map(T::from_wire).collect()
    }
}

impl<K: Convert<String> + Ord, T: Convert<W>, W> Convert<BTreeMap<String, W>> for BTreeMap<K, T> {
    fn to_wire(self) -> BTreeMap<String, W> {
        self.into_iter().map(|(key, value)| (key.to_wire(), value.to_wire())).collect()
    }

    fn from_wire(wire: BTreeMap<String, W>) -> Result<Self, Status> {
        wire.into_iter().map(|(key, value)| Ok((K::from_wire(key)?, T::from_wire(value)?))).collect()
    }
}

impl Convert<crate::v1::Empty> for () {
    fn to_wire(self) -> crate::v1::Empty {
        crate::v1::Empty {}
    }

    fn from_wire(_: crate::v1::Empty) -> Result<Self, Status> {
        Ok(())
    }
}
