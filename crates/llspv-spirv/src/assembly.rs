//! Holds the constraints of inline assembly to LLVM's rules, which SPIR-V leaves to the consumer.

use bstr::{BStr, ByteSlice};
use llspv_ir::{Error, Result, Type, Types};

/// In the order that LLVM wants them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Output,
    Input,
    Clobber,
}

/// A constraint string such as `=r,r,~{memory}` has an output for each result and an input for each parameter.
pub fn check_constraints(types: &Types, signature: Type, constraints: &BStr) -> Result<()> {
    let misfit =
        || Error::invalid(format_args!("the constraints {constraints:?} do not fit the assembly's type"));
    let signature = types.as_signature(signature).ok_or_else(misfit)?;
    let mut roles = Vec::new();
    for constraint in constraints.split_str(",").filter(|_| !constraints.is_empty()) {
        let (role, code) = match constraint {
            [b'=', code @ ..] => (Role::Output, code),
            [b'~', code @ ..] if code.starts_with(b"{") => (Role::Clobber, code),
            [b'~' | b'!', ..] => return Err(misfit()),
            code => (Role::Input, code),
        };
        if code.starts_with(b"*") {
            let message =
                "an indirect constraint needs its operand's `elementtype`, which llspv does not write";
            return Err(Error::unsupported(message).with_hint("pass the address in a register, with `r`"));
        }
        if code.is_empty() || code.contains(&b'{') != code.contains(&b'}') {
            return Err(misfit());
        }
        roles.push(role);
    }
    let count = |role| roles.iter().filter(|&&it| it == role).count();
    let gives_outputs = match (count(Role::Output), types.as_struct(signature.result)) {
        (0, _) => signature.result == Type::VOID,
        (1, made) => made.is_none() && signature.result != Type::VOID,
        (outputs, made) => made.is_some_and(|made| made.members().len() == outputs),
    };
    let fits = gives_outputs && roles.is_sorted() && count(Role::Input) == signature.params.len();
    if fits { Ok(()) } else { Err(misfit()) }
}
