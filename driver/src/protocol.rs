//! Declaring the messages of CDP and of WebDriver BiDi as structs. Both spell their fields in camel case.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The parameters of one command.
pub trait Command: Serialize {
    const METHOD: &'static str;
    type Reply: DeserializeOwned;
}

/// Declares commands. A field after `optional` is left out of the message when it is `None`. The reply is ignored
/// unless its type follows `->`.
macro_rules! commands {
    ($($name:ident = $method:literal { $($field:ident: $type:ty),* $(,)? }
        $(optional { $($optional:ident: $inner:ty),* $(,)? })? $(-> $reply:ty)?;)*) => {$(
        #[doc = concat!("`", $method, "`.")]
        #[derive(serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $type,)*
            $($(#[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$inner>,)*)?
        }

        impl $crate::protocol::Command for $name {
            const METHOD: &'static str = $method;
            type Reply = $crate::protocol::commands!(@reply $($reply)?);
        }
    )*};
    (@reply) => { serde::de::IgnoredAny };
    (@reply $reply:ty) => { $reply };
}

/// Declares the objects that are found inside messages. A field that a browser leaves out has its default.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $type,)*
        }
    )*};
}

/// Declares an enum of the events that matter, each with the type of its parameters.
macro_rules! events {
    ($name:ident { $($variant:ident($parameters:ty) = $($method:literal)|+,)* }) => {
        pub enum $name {
            $($variant($parameters),)*
        }

        impl $name {
            /// Gives `None` for an event that does not matter.
            pub fn read<'de, D: serde::Deserializer<'de>>(method: &str, parameters: D) -> Result<Option<Self>, D::Error> {
                Ok(Some(match method {
                    $($($method)|+ => Self::$variant(serde::Deserialize::deserialize(parameters)?),)*
                    _ => return Ok(None),
                }))
            }
        }
    };
}

pub(crate) use {commands, events, objects};

/// A page can log half of a surrogate pair, which JSON allows and Rust does not.
pub fn despite_surrogates<T>(json: &str, read: impl Fn(&str) -> serde_json::Result<T>) -> serde_json::Result<T> {
    read(json).or_else(|_| read(&json.replace("\\ud", "\\uf")))
}
