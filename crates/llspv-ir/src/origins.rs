//! Where the input first states a type or a constant, for the verifier's errors.

use crate::{Const, Pos, Type};

/// A reader need only note what can be wrong.
#[derive(Default)]
pub struct Origins {
    types: Vec<Pos>,
    constants: Vec<Pos>,
}

#[inline]
fn note(places: &mut Vec<Pos>, index: usize, pos: Pos) {
    if places.len() <= index {
        places.resize(index + 1, Pos::UNKNOWN);
    }
    if places[index] == Pos::UNKNOWN {
        places[index] = pos;
    }
}

impl Origins {
    #[inline]
    pub fn note_type(&mut self, ty: Type, pos: Pos) {
        note(&mut self.types, ty.index(), pos);
    }

    #[inline]
    pub fn note_constant(&mut self, constant: Const, pos: Pos) {
        note(&mut self.constants, constant.index(), pos);
    }

    pub(crate) fn of_type(&self, ty: Type) -> Pos {
        self.types.get(ty.index()).copied().unwrap_or_default()
    }

    pub(crate) fn of_constant(&self, constant: Const) -> Pos {
        self.constants.get(constant.index()).copied().unwrap_or_default()
    }
}
