//! The output of `xtask`, and the macros and constructors that keep it short.

/// Defines an enum whose discriminants are SPIR-V words and whose grammar is in `$table`.
macro_rules! value_enum {
    ($name:ident: $repr:ident, $table:expr, { $($variant:ident = $value:literal,)* }
     aliases { $($alias:ident = $target:ident,)* }) => {
        #[doc = concat!("The specification's `", stringify!($name), "` values.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr($repr)]
        pub enum $name {
            $($variant = $value,)*
        }

        impl $name {
            $(pub const $alias: Self = Self::$target;)*

            pub const fn from_word(word: u32) -> Option<Self> {
                match word {
                    $($value => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Accepts aliases, and an opcode with or without its `Op`.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::from_word($table.by_name(name)?.value())
            }

            /// The name as the specification spells it, such as `OpIAdd`, `s_abs` or `RTE`.
            pub fn name(self) -> &'static str {
                self.entry().name()
            }

            pub fn entry(self) -> &'static Entry {
                $table.by_value(self as u32).expect("enums and tables come from one grammar")
            }

            /// Every value, in numerical order.
            pub fn all() -> impl Iterator<Item = Self> {
                $table.entries().iter().filter_map(|entry| Self::from_word(entry.value()))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

macro_rules! mask {
    ($name:ident { $($bit:ident = $value:literal,)* }) => {
        bitflags::bitflags! {
            #[doc = concat!("The specification's `", stringify!($name), "` mask.")]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name: u32 {
                $(const $bit = $value;)*
            }
        }
    };
}

#[allow(non_camel_case_types, non_upper_case_globals, reason = "the specification's names")]
pub(crate) mod types {
    use crate::grammar::{Entry, Table};
    use std::fmt;

    include!("types.rs");
}

pub(crate) mod tables {
    use super::types::{Capability as C, Class, Extension as X, Opcode as O, OperandKind as K};
    use crate::Support;
    use crate::Version::{self, *};
    use crate::grammar::{Category, Entry, Operand, Quantifier, Span as S, Table};

    const fn one(kind: K) -> Operand {
        Operand { kind, quantifier: Quantifier::One }
    }

    const fn optional(kind: K) -> Operand {
        Operand { kind, quantifier: Quantifier::Optional }
    }

    const fn any(kind: K) -> Operand {
        Operand { kind, quantifier: Quantifier::Any }
    }

    const fn table(entries: S, names: S) -> Table {
        Table { entries, names }
    }

    const fn entry(
        value: u32,
        name: S,
        operands: S,
        capabilities: S,
        extensions: S,
        version: Option<Version>,
        class: Class,
    ) -> Entry {
        Entry { value, name, operands, capabilities, extensions, version, class }
    }

    include!("tables.rs");
}
