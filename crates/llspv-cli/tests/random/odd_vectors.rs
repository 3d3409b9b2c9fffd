//! Loads, stores and bitcasts. The x86 back end gets some of these wrong on vectors whose lanes are not of
//! 8, 16, 32 or 64 bits, so the host is given them as LLVM defines them: one integer, its first lane lowest.

use crate::program::{Program, Side, Value};
use crate::types::Type;

fn holds_odd_vector(ty: &Type) -> bool {
    match ty {
        Type::Vector(..) => !matches!(ty.bits(), 8 | 16 | 32 | 64),
        _ => ty.members().is_some_and(|members| members.iter().any(holds_odd_vector)),
    }
}

fn as_integer(ty: &Type) -> Type {
    Type::Int(ty.bits() * ty.lanes())
}

impl Program<'_> {
    /// `kind` is `load` or `load volatile`.
    pub fn load(&mut self, kind: &str, ty: &Type, pointer: &Value) -> Value {
        let plain = format!("{kind} {ty}, {pointer}, align 1");
        if !holds_odd_vector(ty) {
            return self.assign(ty, plain);
        }
        self.on_host_as(ty, &plain, |p| {
            let Some(members) = ty.members() else {
                let bits = p.load(kind, &as_integer(ty), pointer);
                return p.unpacked(&bits, ty);
            };
            (0..).zip(&members).fold(Value::new(ty, "poison"), |whole, (index, member)| {
                let place = p.member_address(ty, pointer, index);
                let member = p.load(kind, member, &place);
                p.assign(ty, format_args!("insertvalue {whole}, {member}, {index}"))
            })
        })
    }

    pub fn store(&mut self, value: &Value, pointer: &Value) {
        let plain = format!("store {value}, {pointer}, align 1");
        if !holds_odd_vector(&value.ty) {
            return self.line(plain);
        }
        self.only(Side::Device, |p| p.line(plain));
        self.only(Side::Host, |p| {
            let Some(members) = value.ty.members() else {
                let bits = p.packed(value);
                return p.store(&bits, pointer);
            };
            for (index, member) in (0..).zip(&members) {
                let place = p.member_address(&value.ty, pointer, index);
                let member = p.assign(member, format_args!("extractvalue {value}, {index}"));
                p.store(&member, &place);
            }
        });
    }

    pub fn bitcast(&mut self, value: &Value, ty: &Type) -> Value {
        self.on_host_as(ty, &format!("bitcast {value} to {ty}"), |p| {
            let bits = p.packed(value);
            p.unpacked(&bits, ty)
        })
    }

    /// One value, computed by the instruction `plain` on the device and by `spelt_out` on the host.
    pub fn on_host_as(
        &mut self,
        ty: &Type,
        plain: &str,
        spelt_out: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let result = Value::new(ty, format!("%{}", self.name()));
        self.only(Side::Device, |p| p.line(format_args!("{} = {plain}", result.name)));
        self.only(Side::Host, |p| {
            let value = spelt_out(p);
            p.line(format_args!("{} = select i1 true, {value}, {value}", result.name));
        });
        result
    }

    fn member_address(&mut self, ty: &Type, pointer: &Value, index: u32) -> Value {
        self.assign(&pointer.ty, format_args!("getelementptr {ty}, {pointer}, i32 0, i32 {index}"))
    }

    fn packed(&mut self, value: &Value) -> Value {
        let (whole, width) = (as_integer(&value.ty), value.ty.bits());
        (0..value.ty.lanes()).fold(Value::all(&whole, 0), |below, index| {
            let lane = match value.ty {
                Type::Vector(..) => {
                    self.assign(value.ty.lane(), format_args!("extractelement {value}, i32 {index}"))
                }
                _ => value.clone(),
            };
            let bits = self.cast("bitcast", &lane, Type::Int(width));
            let bits = if bits.ty == whole { bits } else { self.cast("zext", &bits, whole.clone()) };
            let placed = self.binary("shl", &bits, &Value::all(&whole, index * width));
            self.binary("or", &below, &placed)
        })
    }

    fn unpacked(&mut self, whole: &Value, ty: &Type) -> Value {
        (0..ty.lanes()).fold(Value::new(ty, "poison"), |vector, index| {
            let low = self.binary("lshr", whole, &Value::all(&whole.ty, index * ty.bits()));
            let bits = if ty.lanes() == 1 { low } else { self.cast("trunc", &low, Type::Int(ty.bits())) };
            let lane = self.cast("bitcast", &bits, ty.lane().clone());
            match ty {
                Type::Vector(..) => {
                    self.assign(ty, format_args!("insertelement {vector}, {lane}, i32 {index}"))
                }
                _ => lane,
            }
        })
    }
}
