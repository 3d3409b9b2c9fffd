//! Matrix arithmetic, on arrays of column vectors.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{BinaryOp, Error, Operands, Result, Type, TypeKind, Value};

use super::BodyLifter;

/// The most rows or columns, which is the length of OpenCL's longest vector.
const LONGEST_SIDE: u64 = 16;

fn misfit() -> Error {
    Error::invalid("the shapes in a matrix operation do not fit each other")
}

impl BodyLifter<'_, '_> {
    /// The columns of a matrix, or the lanes of a vector.
    fn parts(&mut self, whole: Value) -> Result<Operands> {
        let count = self.b.module.types.member_count(self.b.type_of(whole));
        let count = count.filter(|count| (1..=LONGEST_SIDE).contains(count)).ok_or_else(misfit)?;
        Ok((0..count as u32).map(|index| self.b.extract(whole, index)).collect())
    }

    fn assemble(&mut self, ty: Type, parts: Operands) -> Result<Value> {
        let (TypeKind::Array { .. } | TypeKind::Vector { .. }) = self.b.module.types[ty] else {
            return Err(misfit());
        };
        let fits = self.b.module.types.member_count(ty) == Some(parts.len() as u64);
        fits.then(|| self.b.compose(ty, &parts)).ok_or_else(misfit)
    }

    fn sum(&mut self, terms: Operands) -> Result<Value> {
        terms.into_iter().reduce(|sum, term| self.b.binary(BinaryOp::FAdd, sum, term)).ok_or_else(misfit)
    }

    /// The sum of the columns, each scaled by its lane of `weights`.
    fn combine(&mut self, columns: &[Value], weights: Value) -> Result<Value> {
        let weights =
            Some(self.parts(weights)?).filter(|weights| weights.len() == columns.len()).ok_or_else(misfit)?;
        let terms = columns.iter().zip(weights).map(|(&column, weight)| self.scale(column, weight)).collect();
        self.sum(terms)
    }

    fn dot(&mut self, left: Value, right: Value) -> Result<Value> {
        let products = self.b.binary(BinaryOp::FMul, left, right);
        let products = self.parts(products)?;
        self.sum(products)
    }

    pub(super) fn matrix_product(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [left, right] = self.values(instruction)?;
        let parts = match instruction.opcode {
            Opcode::MatrixTimesScalar => {
                self.parts(left)?.into_iter().map(|column| self.scale(column, right)).collect()
            }
            Opcode::OuterProduct => {
                self.parts(right)?.into_iter().map(|lane| self.scale(left, lane)).collect()
            }
            Opcode::VectorTimesMatrix => {
                self.parts(right)?.into_iter().map(|column| self.dot(left, column)).collect::<Result<_>>()?
            }
            Opcode::MatrixTimesVector => {
                let columns = self.parts(left)?;
                return self.combine(&columns, right);
            }
            _ => {
                let columns = self.parts(left)?;
                self.parts(right)?
                    .into_iter()
                    .map(|weights| self.combine(&columns, weights))
                    .collect::<Result<_>>()?
            }
        };
        self.assemble(ty, parts)
    }

    pub(super) fn transpose(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [matrix] = self.values(instruction)?;
        let columns: Vec<_> =
            self.parts(matrix)?.into_iter().map(|column| self.parts(column)).collect::<Result<_>>()?;
        let row_type = self.b.module.types.member(ty, 0).ok_or_else(misfit)?;
        let rows = (0..columns[0].len()).map(|row| {
            self.assemble(row_type, columns.iter().filter_map(|column| column.get(row).copied()).collect())
        });
        let rows = rows.collect::<Result<_>>()?;
        self.assemble(ty, rows)
    }
}
