//! Leads an error in a linked module back to the input that it is about.
//!
//! The positions of the inputs are laid end to end. The first of each input's range stands for the input as a whole, and
//! goes to the functions and globals that have no position, as in bitcode.

use llspv_ir::{Error, FuncId, IdMap, Module, Pos};

#[derive(Default)]
pub struct Provenance {
    /// Where each input's range starts.
    starts: Vec<usize>,
    end: usize,
    /// The input that each function came from, and its id there.
    functions: IdMap<FuncId, (usize, FuncId)>,
}

impl Provenance {
    /// Moves every position of the next input into a range of its own.
    pub(super) fn add_input(&mut self, module: &mut Module) {
        let start = self.end;
        self.starts.push(start);
        let mut shift = |pos: &mut Pos| {
            let offset = pos.offset().map_or(start, |offset| start + 1 + offset);
            self.end = self.end.max(offset + 1);
            *pos = Pos::new(offset);
        };
        shift(&mut Pos::default());
        for id in module.globals.ids() {
            shift(&mut module.globals[id].pos);
        }
        for id in module.functions.ids() {
            shift(&mut module.functions[id].pos);
            let instructions = module.body_mut(id).into_iter().flat_map(|body| body.all_instructions_mut());
            instructions.filter(|it| it.pos != Pos::UNKNOWN).for_each(|it| shift(&mut it.pos));
        }
    }

    pub(super) fn add_function(&mut self, linked: FuncId, input: usize, original: FuncId) {
        self.functions.insert(linked, (input, original));
    }

    pub(super) fn somewhere_in(&self, input: usize) -> Pos {
        Pos::new(self.starts[input])
    }

    /// The input that an error is about, if it is about one, and the error as that input alone would have given it.
    pub fn locate(&self, error: Error) -> (Option<usize>, Error) {
        let function = error.function().and_then(|(id, _)| self.functions.get(id));
        let offset = error.pos().offset();
        let by_position =
            offset.and_then(|at| self.starts.partition_point(|&start| start <= at).checked_sub(1));
        let Some(input) = by_position.or(function.map(|(input, _)| input)) else { return (None, error) };
        let pos = offset.and_then(|at| at.checked_sub(self.starts[input] + 1)).map_or(Pos::UNKNOWN, Pos::new);
        let original = function.filter(|&(from, _)| from == input).map(|(_, id)| id);
        (Some(input), error.relocated(pos, original))
    }
}
