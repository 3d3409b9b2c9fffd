//! Gives each `printf` a constant format and constant strings, for drivers that collect those when they compile.
//!
//! ```text
//! %format = select %c, @yes, @no          %format = select %c, @yes, @no
//! printf %format, %n                      if %format == @yes: printf @yes.copy, %n
//!                                         else if %format == @no: printf @no.copy, %n
//!                                         else: printf "printf: a string is no constant of this module\n"
//! ```
//!
//! There is a call for each choice of format and strings. To print piece by piece would take fewer, but would let the
//! lines of different work-items mingle. Only a string from another module, or from a buffer, can reach the last call.

mod strings;

use llspv_grammar::{Features, OpenClStd};
use llspv_ir::{
    AddressSpace, Align, BinaryOp, Body, Builder, Edit, Error, FuncId, Inst, IntPredicate, Module, Op,
    Result, Type, Value, limits,
};
use rustc_hash::FxHashMap;

use crate::legalise::context::in_place_of;
use crate::{Changed, Invariants, Pass, Session};
use strings::{Candidate, StringFlow};

pub const PASS: Pass =
    Pass { name: "printf-formats", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const PRINTF: Op = Op::OpenCl(OpenClStd::Printf);
const UNKNOWN_STRING: &[u8] = b"printf: a string is no constant of this module\n";

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.has(Features::RUN_TIME_PRINTF_FORMATS) {
        return Ok(Changed::No);
    }
    let concerned = module.functions_where(|body| body.any(|inst| is_chosen_at_run_time(module, body, inst)));
    if concerned.is_empty() {
        return Ok(Changed::No);
    }
    let mut expander = Expander { flow: StringFlow::new(module), literals: FxHashMap::default() };
    for id in concerned {
        module.with_body(id, |module, body| expander.expand_calls(module, id, body))?;
    }
    Ok(Changed::Yes)
}

/// The text of a pointer that is plainly the start of a string.
fn literal(module: &Module, body: &Body, mut pointer: Value) -> Option<Vec<u8>> {
    let is_zero = |index: &Value| index.as_const().is_some_and(|index| module.is_null(index));
    for _ in 0..limits::NESTING {
        let Some(inst) = pointer.as_inst() else { break };
        pointer = match (body[inst].op, body.operands(inst)) {
            (Op::Cast(_) | Op::Gep { .. }, [base, indices @ ..]) if indices.iter().all(is_zero) => *base,
            _ => return None,
        };
    }
    module.c_string_at(pointer.as_const()?)
}

/// The letter of the conversion that takes each argument, such as `d` or `s`.
fn conversions(format: &[u8]) -> Vec<u8> {
    let (mut letters, mut is_in_conversion) = (Vec::new(), false);
    for &byte in format {
        match byte {
            b'%' => is_in_conversion = !is_in_conversion,
            _ if is_in_conversion && b"*diouxXfFeEgGaAcsp".contains(&byte) => {
                letters.push(byte);
                is_in_conversion = byte == b'*';
            }
            _ => {}
        }
    }
    letters
}

fn is_chosen_at_run_time(module: &Module, body: &Body, inst: Inst) -> bool {
    let (PRINTF, [format, arguments @ ..]) = (body[inst].op, body.operands(inst)) else { return false };
    literal(module, body, *format).is_none_or(|format| {
        let mut arguments = conversions(&format).into_iter().zip(arguments);
        arguments.any(|(letter, &argument)| {
            letter == b's'
                && body.type_of(module, argument).has_pointers()
                && literal(module, body, argument).is_none()
        })
    })
}

/// Whether it is defined to print `arguments` with `format`. Many strings that a pointer seems able to be are ruled out so.
fn suits(b: &Builder, format: &[u8], arguments: &[Value]) -> bool {
    let letters = conversions(format);
    letters.len() <= arguments.len()
        && letters.iter().zip(arguments).all(|(letter, &argument)| match letter {
            b's' => b.type_of(argument).has_pointers(),
            b'p' => true,
            _ => !b.type_of(argument).has_pointers(),
        })
}

/// One call in the making.
#[derive(Clone)]
struct Variant {
    /// Each pointer that must turn out to be a certain string.
    conditions: Vec<(Value, Candidate)>,
    operands: Vec<Value>,
}

struct Expander {
    flow: StringFlow,
    /// A variable that holds just the text, for each text.
    literals: FxHashMap<Vec<u8>, Value>,
}

impl Expander {
    fn expand_calls(&mut self, module: &Module, id: FuncId, body: &mut Body) -> Result<()> {
        // The flow of strings knows the operands as they are now.
        let calls = body.insts().filter(|&inst| is_chosen_at_run_time(module, body, inst));
        let calls: FxHashMap<Inst, Vec<Value>> =
            calls.map(|call| (call, body.operands(call).to_vec())).collect();
        body.rewrite(module, |b, inst| {
            let Some(operands) = calls.get(&inst) else { return Ok(Edit::Keep) };
            let variants = self.variants(b, id, operands)?;
            module.afford_expansion(variants.len() * operands.len())?;
            Ok(Edit::Replace(self.dispatch(b, inst, variants)))
        })
    }

    fn variants(&mut self, b: &Builder, id: FuncId, operands: &[Value]) -> Result<Vec<Variant>> {
        let mut all = Vec::new();
        for format in self.flow.candidates(b.module, id, operands[0])? {
            if !suits(b, &format.text, &operands[1..]) {
                continue;
            }
            let letters = conversions(&format.text);
            let mut variants =
                vec![Variant { conditions: Vec::new(), operands: operands[..=letters.len()].to_vec() }];
            variants[0].assume(0, &format, self.variable_for(b.module, &format.text));
            for (position, _) in (1..).zip(letters).filter(|&(_, letter)| letter == b's') {
                let strings = self.flow.candidates(b.module, id, operands[position])?;
                check_count(all.len() + variants.len() * strings.len())?;
                variants = variants
                    .iter()
                    .flat_map(|variant| strings.iter().map(move |string| (variant.clone(), string)))
                    .map(|(mut variant, string)| {
                        variant.assume(position, string, self.variable_for(b.module, &string.text));
                        variant
                    })
                    .collect();
            }
            all.append(&mut variants);
        }
        Ok(all)
    }

    fn variable_for(&mut self, module: &Module, text: &[u8]) -> Value {
        let number = self.literals.len();
        *self.literals.entry(text.to_vec()).or_insert_with(|| {
            let (name, bytes) =
                (module.strings.intern(format!("printf.string.{number}")), [text, &[0]].concat());
            let id =
                module.add_constant_global(name, module.bytes(&bytes), AddressSpace::CONSTANT, Align::ONE);
            module.globals[id].address().into()
        })
    }

    /// Makes the first call whose conditions hold, and gives its result.
    fn dispatch(&mut self, b: &mut Builder, call: Inst, variants: Vec<Variant>) -> Value {
        let (ty, done) = (b.body[call].ty, b.body.add_block());
        let mut results = Vec::new();
        for Variant { conditions, mut operands } in variants {
            let tests: Vec<Value> =
                conditions.iter().map(|(pointer, string)| points_to(b, *pointer, string)).collect();
            let holds = tests.into_iter().reduce(|all, test| b.binary(BinaryOp::And, all, test));
            let (this, next) = (b.body.add_block(), b.body.add_block());
            b.branch(holds.expect("the format is a condition"), this, next);
            b.start_block(this);
            for operand in &mut operands {
                if operand.as_const().is_some() && b.module.types.is_pointer(b.type_of(*operand)) {
                    *operand = b.point_to(*operand, Type::I8);
                }
            }
            results.push((in_place_of(b, call, PRINTF, ty, &operands), this));
            b.jump(done);
            b.start_block(next);
        }
        let complaint = self.variable_for(b.module, UNKNOWN_STRING);
        let complaint = b.point_to(complaint, Type::I8);
        b.push(PRINTF, ty, &[complaint]);
        results.push((b.signed(ty, -1), b.block()));
        b.jump(done);
        b.start_block(done);
        b.phi(ty, &results).into()
    }
}

impl Variant {
    /// Narrows it to the case that an operand is `string`, of which `variable` holds a copy.
    fn assume(&mut self, position: usize, string: &Candidate, variable: Value) {
        self.conditions.push((std::mem::replace(&mut self.operands[position], variable), string.clone()));
    }
}

fn points_to(b: &mut Builder, pointer: Value, string: &Candidate) -> Value {
    let start = b.offset(b.module.globals[string.variable].address().into(), string.offset);
    let start = b.move_to_space(start, b.space_of(pointer));
    b.icmp(IntPredicate::Eq, pointer, start)
}

fn check_count(variants: usize) -> Result<()> {
    if variants <= limits::PRINTF_VARIANTS {
        return Ok(());
    }
    let what =
        "the number of choices of format and strings for one `printf`, on a device that needs them constant,";
    Err(Error::limit(what, limits::PRINTF_VARIANTS).with_hint("give each `printf` string literals"))
}
